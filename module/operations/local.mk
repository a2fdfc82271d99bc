libslipway_a_SOURCES += module/operations/keys.c module/operations/keys.h
EXTRA_DIST += module/operations/passwords.c module/operations/passwords.h
libslipway_a_SOURCES += module/operations/people.c module/operations/people.h
EXTRA_DIST += module/operations/sign_in.c module/operations/sign_in.h
libslipway_a_SOURCES += module/operations/throttle.c module/operations/throttle.h
libslipway_a_SOURCES += module/operations/workspace_add.c module/operations/workspace_add.h

libslipway_a_SOURCES += module/views/accounts.c module/views/accounts.h
libslipway_a_SOURCES += module/views/change.c module/views/change.h
libslipway_a_SOURCES += module/views/error.c module/views/error.h
libslipway_a_SOURCES += module/views/history.c module/views/history.h
libslipway_a_SOURCES += module/views/sentences.c module/views/sentences.h
libslipway_a_SOURCES += module/views/connection.c module/views/connection.h
libslipway_a_SOURCES += module/views/diff.c module/views/diff.h

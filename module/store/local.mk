libslipway_a_SOURCES += module/store/connections.c module/store/connections.h
libslipway_a_SOURCES += module/store/credentials.c module/store/credentials.h
libslipway_a_SOURCES += module/store/keys.c module/store/keys.h
libslipway_a_SOURCES += module/store/migrations.c module/store/migrations.h
libslipway_a_SOURCES += module/store/people.c module/store/people.h
libslipway_a_SOURCES += module/store/schema.c module/store/schema.h

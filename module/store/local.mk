libslipway_a_SOURCES += module/store/connections.c module/store/connections.h

libslipway_a_SOURCES += module/views/accounts.c module/views/accounts.h

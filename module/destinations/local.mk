libslipway_a_SOURCES += module/destinations/destination.c module/destinations/destination.h
libslipway_a_SOURCES += module/destinations/service.c module/destinations/service.h
libslipway_a_SOURCES += module/destinations/judge.c module/destinations/judge.h
libslipway_a_SOURCES += module/destinations/wordpress.c module/destinations/wordpress.h
libslipway_a_SOURCES += module/destinations/wordpress_api.c module/destinations/wordpress_find.c

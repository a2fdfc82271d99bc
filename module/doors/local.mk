libslipway_a_SOURCES += module/doors/exchange.c module/doors/exchange.h
libslipway_a_SOURCES += module/doors/form.c module/doors/form.h
libslipway_a_SOURCES += module/doors/rest/rest.c module/doors/rest/rest.h
libslipway_a_SOURCES += module/doors/routes.c module/doors/routes.h
libslipway_a_SOURCES += module/doors/answers.c module/doors/answer_schema.c module/doors/answers.h
libslipway_a_SOURCES += module/doors/openapi.c module/doors/openapi.h
libslipway_a_SOURCES += module/doors/schema.c module/doors/schema.h

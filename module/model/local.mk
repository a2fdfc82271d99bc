libslipway_a_SOURCES += module/model/change.c module/model/change.h
libslipway_a_SOURCES += module/model/connection.c module/model/connection.h
libslipway_a_SOURCES += module/model/brand_book.c module/model/brand_book.h
libslipway_a_SOURCES += module/model/page.c module/model/page.h
libslipway_a_SOURCES += module/model/target.c module/model/target.h
libslipway_a_SOURCES += module/model/workspace.c module/model/workspace.h
libslipway_a_SOURCES += module/model/account.c module/model/account.h
libslipway_a_SOURCES += module/model/job.h module/model/write.h

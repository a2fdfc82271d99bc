bin_PROGRAMS += slipway.fcgi
slipway_fcgi_SOURCES = module/responder/main.c
slipway_fcgi_SOURCES += module/responder/listener.c module/responder/listener.h
slipway_fcgi_SOURCES += module/responder/pool.c module/responder/pool.h
slipway_fcgi_SOURCES += module/responder/serve.c module/responder/serve.h
slipway_fcgi_SOURCES += module/responder/worker.c module/responder/worker.h

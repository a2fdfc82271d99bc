libslipway_a_SOURCES += module/policy/rights.c module/policy/rights.h

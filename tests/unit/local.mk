if HAVE_CMOCKA
UNIT_LIBS = $(LDADD) -lcmocka
EXTRA_DIST += tests/unit/unit.h

check_PROGRAMS += tests/unit/test_json
tests_unit_test_json_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/test_url
tests_unit_test_url_LDADD = $(UNIT_LIBS)
endif

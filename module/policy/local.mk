libslipway_a_SOURCES += module/policy/rights.c module/policy/rights.h
libslipway_a_SOURCES += module/policy/notes.c module/policy/notes.h
libslipway_a_SOURCES += module/policy/notes_avoid.c module/policy/notes_avoid.h
libslipway_a_SOURCES += module/policy/notes_clauses.c module/policy/notes_clauses.h
libslipway_a_SOURCES += module/policy/notes_loosening.c module/policy/notes_loosening.h
libslipway_a_SOURCES += module/policy/notes_pattern.c module/policy/notes_pattern.h
libslipway_a_SOURCES += module/policy/notes_tokens.c module/policy/notes_tokens.h
libslipway_a_SOURCES += module/policy/notes_words.c module/policy/notes_words.h

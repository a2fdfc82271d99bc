/* The vocabulary of notes: which words and set phrases play which part. */
#ifndef SLIPWAY_POLICY_NOTES_WORDS_H
#define SLIPWAY_POLICY_NOTES_WORDS_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Each is explained beside its words. QUOTE has none: it is any quoted phrase. */
// clang-format off
#define NOTE_CLASSES(X) \
    X(QUOTE) X(FILLER) X(NOW) X(JOIN) X(NOT) X(BE) X(MAY) X(THE) X(PREP) X(IF) X(WE) X(IDIOM) \
    X(RULE) X(NOTE) X(OURS) X(THEIRS) X(DUTY) X(PART) X(READER) X(DEFY) X(DEFYING) X(CUT) \
    X(DROPPED) X(ENDED) X(OBEY) X(POLICE) X(BINDING) X(ALLOWED) X(FINE) X(LICENCE) X(GRANT) \
    X(BANNED) X(SAY) X(SAID) X(REPORT) X(EDIT) X(BETTER) X(SHUN) X(BAD) X(SWAP) X(RATHER) \
    X(LIKE) X(HAMPER) X(RECALL)
// clang-format on

#define AS_NOTE_CLASS(name) CLASS_##name,
enum note_class {
    NOTE_CLASSES(AS_NOTE_CLASS) CLASS_COUNT
};

/* A set of classes is a uint64_t of these. */
#define IS(name) (UINT64_C(1) << CLASS_##name)

enum {
    NOTE_LONGEST_PHRASE = 4
};

/* The classes of a folded word, or of a set phrase with underscores between its words. */
uint64_t note_classes_of(const char *term);
/* The class with this name, or 0. */
uint64_t note_class_named(const char *name);
/* Whether `term` is in a list separated by spaces or bars. */
bool note_listed(const char *list, const char *term);
/* The first word of a contraction, with the other in `second`; or the word itself and NULL. */
const char *note_uncontract(struct arena *arena, const char *word, const char **second);

#endif

/* Finding any of many phrases in one pass over what a reader sees.
 *
 * Phrases and text are compared as text_fold leaves them, as whole words and within one block.
 * "Acme" is in "Acme's" and "art" in "l'art", but "can" is not in "can't" nor "5%" in "2.5%".
 * Scripts written without spaces, and Korean with its attached particles, match by substring. */
#ifndef SLIPWAY_TEXT_PHRASES_H
#define SLIPWAY_TEXT_PHRASES_H

#include "base/arena.h"
#include "text/splice.h"

#include <stdbool.h>

struct phrase {
    const char *text;
    size_t index; /* the caller's own, handed back in a match */
};

/* Whether it could never match: it is empty, invisible or a row of dashes. A lone dash is a phrase,
 * and matches only that very character. */
bool phrase_is_blank(struct arena *arena, const char *text);

/* Compiled phrases. They keep nothing of the caller's, and never change once open. */
struct phrases;

/* Blank phrases are left out. */
struct phrases *phrases_open(const struct phrase *list, size_t count);
/* NULL is allowed. */
void phrases_close(struct phrases *phrases);
/* The bytes that they hold until closed. */
size_t phrases_size(const struct phrases *phrases);

struct phrase_match {
    size_t index;
    struct span span;    /* where it first stands in the visible text */
    const char *excerpt; /* that, as it is spelt there, with a few words on each side */
};

struct phrase_matches {
    const struct phrase_match *items;
    size_t count;
};

/* One match for each phrase that `visible` (from text_read) has, in the order of the text. */
struct phrase_matches phrases_find(struct arena *arena, const struct phrases *phrases,
                                   const char *visible);

/* Adds to `counts`, at each phrase's index, how many times `visible` has it. */
void phrases_count(struct arena *arena, const struct phrases *phrases, const char *visible,
                   size_t *counts);

#endif

/* The brand book, and playbooks. The enums are stored as numbers: only append. */
#ifndef SLIPWAY_MODEL_BRAND_BOOK_H
#define SLIPWAY_MODEL_BRAND_BOOK_H

#include "base/clock.h"
#include "base/crypto.h"

#define STRIKE_MEMORY (60 * DAY)
#define PAUSE_LENGTH (30 * DAY)

enum {
    STRIKES_TO_PAUSE = 3,
    MOST_RULES = 5000,
    MOST_PHRASES = 5000,
    LONGEST_PHRASE = 200, /* characters; a rule's phrases then fit MySQL 5.7's 4 MiB statement */
    MOST_PATTERNS = 1000,
    LONGEST_PATTERN = 500,
};

enum rule_source {
    SOURCE_WRITTEN, /* straight into the voice; the others are learned */
    SOURCE_REGENERATE,
    SOURCE_NOTE,
};

enum pause_status {
    PAUSE_ACTIVE,
    PAUSE_LIFTED,
    PAUSE_EXPIRED,
};

/* Each list of names ends with NULL. */
extern const char *const rule_source_names[];
extern const char *const pause_status_names[];

/* A list marked "lines" is one string, with a line end after each item. */
struct lines {
    const char *const *items;
    size_t count;
};

struct lines lines_split(struct arena *arena, const char *lines);
size_t lines_count(const char *lines);

struct rule {
    const char *id;
    int64_t position;
    const char *text;
    const char *avoid; /* lines */
    bool enabled;
    bool deleted;
    enum rule_source source;
    const char *change_id;
    const char *author;
    int64_t created_at;
    int64_t edited_at;
};

struct pause {
    const char *id;
    const char *playbook;
    const char *reason;
    const char *declined_ids; /* lines */
    enum pause_status status; /* as recorded: see pause_status_at */
    int64_t until;
    const char *lifted_by;
    int64_t created_at;
};

/* Any part may be NULL. */
struct profile {
    const char *name;
    const char *description;
    const char *audience;
};

/* Rules and pauses are oldest first. */
struct brand_book {
    int64_t version;
    struct profile profile;
    const char *never_touch; /* lines */
    struct rule *rules;
    size_t rule_count;
    struct pause *pauses;
    size_t pause_count;
};

struct playbook {
    int64_t number;
    const char *slug;
    const char *name;
    const char *body;
    int64_t updated_at;
    const char *pause_reason; /* NULL unless it is paused now */
};

struct run {
    const char *id;
    const char *playbook;
    const char *automation;
    const char *started_by;
};

bool rule_is_learned(const struct rule *rule);
bool rule_is_active(const struct rule *rule);
/* Whether the parts that can be edited are the same. */
bool rule_equal(const struct rule *a, const struct rule *b);

enum pause_status pause_status_at(const struct pause *pause, int64_t now);

/* NULL when there is none. */
struct rule *book_rule(const struct brand_book *book, const char *id);
struct pause *book_pause(const struct brand_book *book, const char *id);
/* Of the active rules; unset when there are none. */
struct digest book_rules_digest(struct arena *arena, const struct brand_book *book);

#endif

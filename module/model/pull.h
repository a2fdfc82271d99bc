/* A branch of ours, its commits and its pull request. The enums are stored as numbers: only
 * append. */
#ifndef SLIPWAY_MODEL_PULL_H
#define SLIPWAY_MODEL_PULL_H

#include "model/change.h"
#include "text/splice.h"

#define OTHER_AUTHORS "Someone else added commits to its branch, so only a person can merge it."

enum pull_state {
    PULL_BUILDING, /* its branch is getting its commits */
    PULL_OPEN,
    PULL_ENDED,   /* merged, closed or given up; its branch is yet to be deleted */
    PULL_CLEARED, /* nothing is left to do */
};

/* Who has said that it may be merged. */
enum merge_yes {
    MERGE_UNASKED,
    MERGE_AUTOMATIC, /* nobody: each change's first yes counts */
    MERGE_BY_ASSISTANT,
    MERGE_BY_PERSON,
};

struct pull {
    int64_t id;
    const char *connection_id;
    struct digest repository;
    /* The id of the change or set that it ships; in a revert, the branch that it takes back. */
    const char *batch;
    int64_t reverts; /* the id of the pull that it takes back, or 0 */
    enum pull_state state;
    const char *base;
    const char *branch;
    const char *base_sha;    /* where the branch began */
    const char *checked_sha; /* the newest tip of the base that its commits were seen to fit */
    const char *our_sha;     /* our newest commit; NULL before the first */
    const char *head_sha;    /* as last read from the host */
    bool has_other_authors;
    int64_t number;
    const char *url;
    const char *trouble; /* what its changes were last told stands in its way */
    bool is_cut_off;     /* that trouble is over once the host answers again */

    enum merge_yes merge;
    const char *merge_sha;
    unsigned merge_scopes; /* the assistant's */
    int64_t merge_asked_at;
    int64_t merge_after; /* the host refused, and is not asked again before this */
};

struct pulls {
    const struct pull *items;
    size_t count;
};

enum commit_state {
    COMMIT_INTENDED,
    COMMIT_STANDING,
    COMMIT_TAKEN_OUT, /* by a later commit; the pull request's text still lists it */
    COMMIT_SPENT,     /* it carries no change any more, or only took one out */
};

/* One commit to one file. The values are digests of stored texts, unset where there is no file. */
struct commit {
    int64_t position; /* on its branch, from 1 */
    int64_t change_number;
    int64_t version;
    int64_t takes_out; /* the position of the commit that it reverses, or 0 */
    enum commit_state state;
    const char *path;
    struct digest before;
    struct digest sent;
    struct span passage; /* what it put in, in `sent` */
    const char *sha;
    const char *blob; /* the host's name for `sent` */
    int64_t created_at;

    /* Its change as that is now, with only the members that say where it stands. */
    struct change change;
};

struct commits {
    const struct commit *items; /* oldest first */
    size_t count;
};

/* What the changes that share a branch have in common. */
const char *change_batch(const struct change *change);

/* Where Slipway left its branch. */
const char *pull_our_tip(const struct pull *pull);

/* Whether the commit stands for a change that still counts on this pull. */
bool pull_carries(const struct pull *pull, const struct commit *commit);
/* Whether its change is waiting on this pull, whatever has become of the commit. */
bool pull_holds_change(const struct pull *pull, const struct commit *commit);
size_t pull_count_carried(const struct pull *pull, const struct commits *commits);
/* Whether the host's word on the head is news. GitHub goes on showing the one before our newest
 * commit for a moment. */
bool pull_head_is_new(const struct pull *pull, const struct commits *commits, const char *head_sha);

#endif

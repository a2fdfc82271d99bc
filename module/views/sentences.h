/* Where a change stands, in words for a person. */
#ifndef SLIPWAY_VIEWS_SENTENCES_H
#define SLIPWAY_VIEWS_SENTENCES_H

#include "model/change.h"

struct undo_view {
    enum undo_state state;
    const char *sentence;
    const char *step; /* what a person can do by hand, if anything */
    int64_t until;
    const char *url; /* the pull request that reverts it */
};

const char *change_sentence(struct ctx *cx, const struct workspace *workspace,
                            const struct change *change);
struct undo_view change_undo(struct ctx *cx, const struct workspace *workspace,
                             const struct change *change);
/* How a person would reverse it by hand; NULL when we do not know the place. */
const char *change_manual_undo(struct ctx *cx, const struct change *change);

/* What a person picks a reason by. */
extern const char *const refusal_reason_labels[];
/* A reason and its note, as in `off_brand: “Too loud”`. */
const char *refusal_words(struct ctx *cx, enum refusal_reason reason, const char *note);
/* The same for a person, to follow "Declined it": ` as off brand: “Too loud”`. */
const char *refusal_sentence_end(struct ctx *cx, enum refusal_reason reason, const char *note);

#endif

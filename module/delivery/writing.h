/* Writing one field so that it has one visible effect, or none, whatever goes wrong: record the
 * intent, write, read back. Shipping and undo share this. */
#ifndef SLIPWAY_DELIVERY_WRITING_H
#define SLIPWAY_DELIVERY_WRITING_H

#include "delivery/errand.h"

/* A write that has landed. */
struct landing {
    struct write write;
    const struct page *page; /* as it is stored */
    bool altered;            /* the site changed words, not only markup */
};

/* Moves the change on, in the transaction that records its landing. */
typedef bool landing_work(struct errand *errand, const struct landing *landing);

/* Under the lock: records the intent to set `field` of `page` to `value`. */
bool writing_intend(struct errand *errand, enum write_purpose purpose, const struct page *page,
                    const struct page_field *field, const char *value, struct span passage,
                    struct write *write);

/* Carries out that intent; an empty `value` unsets the field if `unsets`. OUTCOME_DONE without
 * `landed` being run means that someone's edit slipped in, and stands or was put back: read the
 * page again. */
enum outcome writing_send(struct errand *errand, const struct write *write, const struct page *page,
                          const char *value, bool unsets, landing_work *landed);

/* Settles, by reading, an intent that an earlier pass left. If the write never happened, the intent
 * is dropped and `landed` is not run. */
enum outcome writing_settle(struct errand *errand, const struct write *write, landing_work *landed);

/* Whether a request cannot still be on its way. If it can, this sets the shift to come back. */
bool writing_has_cooled(struct errand *errand, int64_t intended_at);
/* For an intent of which the site shows no trace. It is dropped once its request cannot still be on
 * its way; until then the shift is set to come back. OUTCOME_REFUSED if it was the last try. */
enum outcome writing_not_found(struct errand *errand, const struct write *write);
/* What becomes of an intent whose call ended in `outcome`, which is not OUTCOME_DONE. */
enum outcome writing_failed(struct errand *errand, const struct write *write, enum outcome outcome);

/* Sets the shift to come back if another change's write to this item is not settled yet. */
bool writing_must_wait(struct errand *errand, bool *must_wait);

/* Under the lock: records that a save of ours took a field from `before` (NULL if it made the
 * page) to `stored`. */
bool writing_record_alongside(struct errand *errand, const char *field, const char *before,
                              const char *stored);

/* The same for any purpose, such as what a merge did to a file. */
bool writing_record(struct errand *errand, enum write_purpose purpose,
                    const struct page_field *field, const char *stored, struct span passage);

/* Whether `stored` may hold an edit made beside our write, which took `before` to `sent`. */
bool writing_kept_an_edit(const struct errand *errand, const char *before, const char *sent,
                          const char *stored);

/* For the end of a sentence about a write: "" unless the site changed its words. */
const char *writing_alteration(const struct landing *landing);

/* Sites rewrite markup as they save it, so what a reader gets is what identifies a value. */
bool reads_same(struct ctx *cx, const char *a, const char *b, enum text_format format);

#endif

/* What an outside service offers. Only primitives: baselines, splicing, read-back and the undo
 * comparison live in delivery/, once for all of them. */
#ifndef SLIPWAY_DESTINATIONS_DESTINATION_H
#define SLIPWAY_DESTINATIONS_DESTINATION_H

#include "model/connection.h"
#include "model/page.h"
#include "model/target.h"

/* On anything but OUTCOME_DONE, cx holds a sentence that names the cause and the next step, with
 * no secret in it; and `retry_after` if the service asked for a pause. */
enum outcome {
    OUTCOME_DONE,
    OUTCOME_RETRY,   /* nothing was written; try later */
    OUTCOME_UNKNOWN, /* it may have been written; read before trying again */
    OUTCOME_MISSING, /* there is no such item */
    OUTCOME_REFUSED, /* nothing was written, and trying again will not help */
};

/* A connection, opened for calls. */
struct site {
    const struct connection *connection;
    const char *secret;
    int timeout_seconds; /* for each call */
    int64_t deadline_us; /* for all calls together, by clock_elapsed_us; 0 for none */
};

struct article {
    const char *url;     /* where it should appear */
    const char *title;   /* plain text */
    const char *body;    /* in the destination's article_format */
    const char *marker;  /* letters and digits that identify it again after a lost answer */
    const char *own_ref; /* its draft, which is no rival; NULL until that is made */
};

/* A saved state of one field. */
struct page_edit {
    const char *value;
    bool by_us; /* saved as the connection's user */
};

struct page_edits {
    const struct page_edit *items; /* oldest first */
    size_t count;
};

struct page_summary {
    const char *ref;
    const char *url;
    const char *title;
};

struct page_search {
    const char *words; /* "" for every page */
    int64_t offset;    /* 0, or an earlier answer's next_offset */
    int64_t limit;
    /* The answer: published pages only. */
    const struct page_summary *items;
    size_t count;
    bool has_more;
    int64_t next_offset;
};

struct destination {
    const char *label; /* "WordPress" */
    enum text_format article_format;

    /* Whether the credentials work and may do all that we need. */
    enum outcome (*check)(struct ctx *, const struct site *);
    /* The item that a target names: by `ref` if it has one, else by `url`. Any status. */
    enum outcome (*find)(struct ctx *, const struct site *, const struct target *, struct page *);
    enum outcome (*search)(struct ctx *, const struct site *, struct page_search *);

    /* Sets one field of `page`, just read, and gives the item as it is now stored. */
    enum outcome (*write)(struct ctx *, const struct site *, const struct page *page,
                          const char *field, const char *value, struct page *stored);
    /* The field's saved states after the page's `revision` (all of them for NULL). Optional: it
     * finds an edit that slipped in before a write which could not be made conditional. */
    enum outcome (*edits_since)(struct ctx *, const struct site *, const char *ref,
                                const char *revision, const char *field, struct page_edits *);

    /* OUTCOME_DONE and the item, in any status, that already holds the article's address. */
    enum outcome (*find_rival)(struct ctx *, const struct site *, const struct article *,
                               struct page *);
    /* OUTCOME_DONE and the item, in any status, that an earlier `create` of this article made. */
    enum outcome (*find_created)(struct ctx *, const struct site *, const struct article *,
                                 struct page *);
    /* Always as an unpublished draft. */
    enum outcome (*create)(struct ctx *, const struct site *, const struct article *,
                           struct page *stored);
    enum outcome (*publish)(struct ctx *, const struct site *, const struct page *page,
                            struct page *stored);
    /* Back to a draft. Never deletes. */
    enum outcome (*withdraw)(struct ctx *, const struct site *, const struct page *page,
                             struct page *stored);
};

const struct destination *destination_for(const struct connection *connection);

/* Unseals the connection's secret. */
bool site_open(struct ctx *cx, const struct connection *connection, int timeout_seconds,
               struct site *site);

/* A page's HTML as a visitor gets it: no credentials, and redirects followed. Bytes that are not
 * UTF-8 become question marks. */
enum outcome site_visit(struct ctx *cx, const struct site *site, const char *url,
                        const char **html);

#endif

/* An email, its addresses, and the server that takes it. */
#ifndef SLIPWAY_BASE_MAIL_H
#define SLIPWAY_BASE_MAIL_H

#include "base/context.h"
#include "base/url.h"

struct mailbox {
    const char *name; /* or NULL */
    const char *address;
};

struct mail_server {
    struct url_parts url;
    bool starts_encrypted; /* smtps, as opposed to STARTTLS */
    bool is_local;         /* this machine, where TLS is used if offered, and not verified */
    bool is_operators;     /* from the settings, so it needs no line in ALLOW_HOSTS */
    const char *ca_file;   /* when set, TLS is required and verified against it; or NULL */
    const char *username;  /* NULL for no login */
    const char *password;
};

struct mail {
    struct mailbox from;
    const char *to;
    const char *subject; /* any text */
    const char *text;
    const char *html;            /* or NULL */
    const char *unsubscribe_url; /* takes a one-click POST; or NULL */
    bool is_automatic;           /* so that no out-of-office reply answers it */
};

/* One bare address, with nothing in it that means something in a header or to SMTP. */
bool mail_is_address(const char *text);
/* From `me@example.com` or `Name <me@example.com>`. */
bool mailbox_parse(struct arena *arena, const char *text, struct mailbox *mailbox);
/* From `smtp[s]://[user:password@]host[:port]`. */
bool mail_server_parse(struct arena *arena, const char *url, struct mail_server *server);

/* "Name: value", ended by NULL. */
const char *const *mail_headers(struct ctx *cx, const struct mail *mail);

#endif

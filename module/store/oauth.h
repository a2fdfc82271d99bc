/* OAuth's registered clients and grants. Grants change only under their workspace's lock. */
#ifndef SLIPWAY_STORE_OAUTH_H
#define SLIPWAY_STORE_OAUTH_H

#include "base/db.h"
#include "model/oauth.h"

bool store_client_add(struct ctx *cx, const struct oauth_client *client, int64_t expires_at);
bool store_client_find(struct ctx *cx, const char *id, struct oauth_client *client, bool *found);
/* Marks it as one that an owner has connected. */
bool store_client_keep(struct ctx *cx, const char *id, int64_t expires_at);
/* Of the clients that no owner has connected, keeps only the newest `most`. */
bool store_clients_trim(struct ctx *cx, int64_t most);

bool store_grant_add(struct ctx *cx, const struct grant *grant);
/* Stores its key, tokens and expiry. */
bool store_grant_save(struct ctx *cx, const struct grant *grant);
/* By the digest of its code or of its family, unless it has expired. */
bool store_grant_find(struct ctx *cx, struct digest name, struct grant *grant, bool *found);
bool store_grant_of_access_token(struct ctx *cx, struct digest token, struct grant *grant,
                                 bool *found);

#endif

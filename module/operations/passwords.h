/* Choosing a password: through a single-use link, or in place of one's own. */
#ifndef SLIPWAY_OPERATIONS_PASSWORDS_H
#define SLIPWAY_OPERATIONS_PASSWORDS_H

#include "operations/operation.h"
#include "store/credentials.h"

extern const struct operation op_set_password, op_change_password;

/* For the operator only, since the link opens every workspace that the person has joined. */
extern const struct operation op_reset_password;

/* Hashes a password that is being chosen, or refuses it as too weak. */
bool password_choose(struct ctx *cx, struct digest salt, const char *password, const char **hash);

/* The link that ends in `token`. Fails with E_NOT_FOUND unless it can still be used. */
bool password_link_find(struct ctx *cx, const char *token, struct link *link);

/* Makes a link, to join as `actor_id` or else to reset the password, and writes its `link` and
 * `link_expires_at` into the answer's open object. */
bool password_link_issue(struct call *call, int64_t person_id, int64_t actor_id);

#endif

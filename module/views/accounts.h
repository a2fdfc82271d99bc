/* People and keys as JSON. A *_fields function writes into an object that the caller has opened. */
#ifndef SLIPWAY_VIEWS_ACCOUNTS_H
#define SLIPWAY_VIEWS_ACCOUNTS_H

#include "base/json_writer.h"
#include "model/account.h"

void view_member_fields(struct buffer *out, const struct member *member);
void view_member(struct buffer *out, const struct member *member);
void view_key_fields(struct buffer *out, const struct key *key);
void view_key(struct buffer *out, const struct key *key);
void view_membership(struct buffer *out, const struct membership *membership);

#endif

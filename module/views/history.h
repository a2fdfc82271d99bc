/* A change's past as JSON: its timeline, events, versions, checks and receipt. */
#ifndef SLIPWAY_VIEWS_HISTORY_H
#define SLIPWAY_VIEWS_HISTORY_H

#include "base/buffer.h"
#include "store/history.h"

void view_timeline_entry(struct buffer *out, const struct history_entry *entry);
void view_event(struct buffer *out, const struct event_row *row, enum event event, int64_t seq);
void view_version(struct buffer *out, const struct version *version);
void view_check(struct buffer *out, const struct change *change, const struct change_check *check);
void view_receipt(struct buffer *out, const struct change *change, const struct version *version,
                  const struct change_checks *checks);

#endif

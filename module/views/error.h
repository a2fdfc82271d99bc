#ifndef SLIPWAY_VIEWS_ERROR_H
#define SLIPWAY_VIEWS_ERROR_H

#include "base/buffer.h"
#include "base/context.h"

/* As the member `name` of an object that the caller has open. */
void view_error(struct buffer *out, const char *name, const struct error *error);

#endif

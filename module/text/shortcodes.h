/* WordPress shortcodes, such as [button url="/buy" text="Buy now"], which no reader sees as such.
 */
#ifndef SLIPWAY_TEXT_SHORTCODES_H
#define SLIPWAY_TEXT_SHORTCODES_H

#include "base/arena.h"

/* Visible text in which each shortcode ends the block, and leaves only the wording among its
 * attributes. Brackets that may be prose, such as [sic], stay. */
const char *shortcodes_remove(struct arena *arena, const char *visible);

#endif

/* A target whose `ref` or `path` names another page than its `url`. Reviewers see the URL, but the
 * ref or path decides what is written. */
#ifndef SLIPWAY_DELIVERY_MISADDRESS_H
#define SLIPWAY_DELIVERY_MISADDRESS_H

#include "delivery/examination.h"

/* Sets `is_misaddressed` for the page that was just read, asking the site if it has to. */
enum outcome misaddress_find(struct errand *errand, struct examination *examination);

/* Whether it is misaddressed, and nobody has been told yet. */
bool misaddress_is_news(const struct errand *errand, const struct examination *examination);

/* Under the lock: cancels any yes or window, which was for the page that the URL shows. */
bool misaddress_ask_person(struct errand *errand, const struct examination *examination);

/* Names both pages again in the sentence of a later version, and leaves the change to be saved. */
void misaddress_remind(struct errand *errand, const struct examination *examination);

#endif

/* The Inbox: what needs the person and what is about to ship, in one workspace or in all. */
#ifndef SLIPWAY_DOORS_APP_INBOX_H
#define SLIPWAY_DOORS_APP_INBOX_H

#include "doors/app/visit.h"

bool inbox_show(struct visit *visit);

#endif

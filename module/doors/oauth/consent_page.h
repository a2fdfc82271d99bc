/* The page at AUTHORIZE_PATH, on which an owner lets an assistant connect. */
#ifndef SLIPWAY_DOORS_OAUTH_CONSENT_PAGE_H
#define SLIPWAY_DOORS_OAUTH_CONSENT_PAGE_H

#include "doors/app/visit.h"
#include "doors/oauth/oauth.h"

bool consent_show(struct visit *visit);
bool consent_submit(struct visit *visit);

#endif

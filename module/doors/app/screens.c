#include "doors/app/screens.h"

#include "doors/app/inbox.h"
#include "doors/app/sign_in.h"
#include "doors/form.h"

#define W "/w/{workspace}"

static const struct screen screens[] = {
    { "/", RIGHT_READ, TAB_INBOX, inbox_show, NULL },
    { W "/inbox", RIGHT_READ, TAB_INBOX, inbox_show, NULL },

    { "/sign-in", RIGHT_PUBLIC, TAB_NONE, sign_in_show, sign_in_submit },
    { "/sign-out", RIGHT_PUBLIC, TAB_NONE, sign_out_show, sign_out_submit },
    { "/join/{token}", RIGHT_PUBLIC, TAB_NONE, password_link_show, password_link_submit },
    { "/reset/{token}", RIGHT_PUBLIC, TAB_NONE, password_link_show, password_link_submit },
};

const struct tab_link tabs[TAB_COUNT] = {
    [TAB_INBOX] = { "Inbox", "/inbox" },
    [TAB_CHANGES] = { "Changes", "/changes" },
    [TAB_BRAND_BOOK] = { "Brand Book", "/brand-book" },
    [TAB_SETTINGS] = { "Settings", "/settings" },
};

const struct screen *screen_find(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(screens); i++)
        if (path_matches(screens[i].pattern, path))
            return &screens[i];
    return NULL;
}

#include "delivery/misaddress.h"

#include "base/strings.h"
#include "base/url.h"
#include "operations/transition.h"
#include "policy/placement.h"

static bool is_known_at(struct arena *arena, const struct page *page, const char *url)
{
    const char *address = url_address(arena, url);
    const char *const *aliases = page->aliases;

    for (const char *known = page->url; known; known = aliases ? *aliases++ : NULL)
        if (url_is_valid(arena, known) && string_equal(url_address(arena, known), address))
            return true;
    return false;
}

enum outcome misaddress_find(struct errand *errand, struct examination *examination)
{
    struct ctx *cx = errand->cx;
    const struct change *change = &errand->dossier.change;
    const struct target *target = &change->target;
    struct page shown;
    enum outcome outcome;

    examination->is_misaddressed = change_has(change, FLAG_MISADDRESSED);
    if (examination->is_misaddressed || examination->unfit || !target->url ||
        !(target->ref || target->path) || is_known_at(cx->arena, examination->page, target->url))
        return OUTCOME_DONE;
    outcome = errand->destination->find(cx, &errand->site, &(struct target){ .url = target->url },
                                        &shown);
    if (outcome == OUTCOME_DONE) {
        examination->is_misaddressed = !string_equal(shown.ref, examination->page->ref);
    } else if (outcome == OUTCOME_MISSING || outcome == OUTCOME_REFUSED) {
        (void)error_take(cx);
        examination->is_misaddressed = errand->destination->knows_urls;
    } else {
        return outcome;
    }
    return OUTCOME_DONE;
}

bool misaddress_is_news(const struct errand *errand, const struct examination *examination)
{
    return examination->is_misaddressed && !change_has(&errand->dossier.change, FLAG_MISADDRESSED);
}

static const char *name_both(const struct errand *errand, const struct page *page)
{
    return arena_format(errand->cx->arena, "It would change %s (%s), not %s.", page->url, page->ref,
                        errand->dossier.change.target.url);
}

bool misaddress_ask_person(struct errand *errand, const struct examination *examination)
{
    struct dossier *dossier = &errand->dossier;
    const char *why = name_both(errand, examination->page);

    /* So that a yes from someone who read it before this is stale. */
    dossier_next_version(dossier);
    change_flag(&dossier->change, FLAG_MISADDRESSED, true);
    return change_move(
        dossier, (struct step){ .to = policy_place(&dossier->change, &errand->session.workspace,
                                                   errand->cx->now),
                                .text = why,
                                .reason = why,
                                .events = EMIT(EVENT_DRAFTED),
                                .sent_back = true });
}

void misaddress_remind(struct errand *errand, const struct examination *examination)
{
    struct change *change = &errand->dossier.change;

    if (examination->is_misaddressed && change->state == STATE_NEEDS_YES && !change->reason)
        change->reason = name_both(errand, examination->page);
}

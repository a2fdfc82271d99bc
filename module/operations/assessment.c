#include "operations/assessment.h"

#include "store/texts.h"
#include "text/claims.h"

/* Text that a change would put in place of other text. */
struct replacement {
    const char *replaced;
    const char *draft;
    enum text_format format;
};

enum splice_result dossier_splice(const struct dossier *dossier, const char *page,
                                  struct splice *splice)
{
    const struct version *version = &dossier->version;
    bool is_whole = change_has(&dossier->change, FLAG_WHOLE_FIELD);

    return splice_passage(dossier->cx->arena, page, is_whole ? page : version->before,
                          version->draft, splice);
}

static bool raise_for_claims(struct dossier *dossier, struct replacement replacement)
{
    struct ctx *cx = dossier->cx;
    struct change *change = &dossier->change;
    struct reading draft;
    struct reading replaced;
    const char *claim;

    if (change->risk != RISK_SAFE)
        return true;
    if (!text_read(cx, replacement.draft, replacement.format, &draft))
        return false;
    if (!claims_present(cx->arena, &draft))
        return true;
    if (!text_read(cx, replacement.replaced ? replacement.replaced : "", replacement.format,
                   &replaced))
        return false;
    claim = claims_brought(cx->arena, &replaced, &draft);
    if (claim) {
        change->risk = RISK_CLAIM;
        change->risk_reason = arena_format(cx->arena, "The draft brings %s.", claim);
    }
    return true;
}

static bool assess_in_page(struct dossier *dossier, const char *page)
{
    struct change *change = &dossier->change;
    struct splice splice;

    if (!kind_edits_page(change->kind) || change->risk != RISK_SAFE)
        return true;
    if (!page && digest_is_set(change->baseline) && !change_has(change, FLAG_WHOLE_FIELD) &&
        !store_text(dossier->cx, dossier->session->workspace.id, change->baseline, &page))
        return false;
    if (!page || dossier_splice(dossier, page, &splice) != SPLICE_DONE)
        return true;
    return raise_for_claims(dossier, (struct replacement){ page, splice.value, change->format });
}

bool dossier_assess(struct dossier *dossier, const char *page)
{
    const struct change *change = &dossier->change;
    const struct version *version = &dossier->version;

    if (!version->draft)
        return true;
    /* Only an article's title reaches the site. */
    if (change->kind == KIND_ARTICLE &&
        !raise_for_claims(dossier, (struct replacement){ NULL, version->title, FORMAT_TEXT }))
        return false;
    return raise_for_claims(
               dossier, (struct replacement){ version->before, version->draft, change->format }) &&
           assess_in_page(dossier, page);
}

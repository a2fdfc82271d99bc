#include "delivery/authorship.h"

#include "store/writes.h"

bool is_still_ours(struct errand *errand, const struct write *write, const char *value,
                   bool *is_ours)
{
    struct digest current = digest_of(value);
    struct digest ours = write->stored;
    struct writes later;

    *is_ours = digest_equal(ours, current);
    if (*is_ours)
        return true;
    if (!store_writes_after(errand->cx, errand->session.workspace.id, write, &later))
        return false;
    for (size_t i = 0; i < later.count; i++) {
        if (!digest_equal(later.items[i].before, ours))
            return true;
        ours = later.items[i].stored;
    }
    *is_ours = digest_equal(ours, current);
    return true;
}

bool find_edited_field(struct errand *errand, const struct page *page,
                       const struct page_field **edited)
{
    const struct change *change = &errand->dossier.change;
    struct writes writes;

    *edited = NULL;
    if (!store_writes_of_change(errand->cx, errand->session.workspace.id, change->number, &writes))
        return false;
    for (size_t i = 0; i < writes.count && !*edited; i++) {
        const struct write *write = &writes.items[i];
        const struct page_field *field = page_field(page, write->field);
        bool is_ours = true;

        if (field && digest_equal(write->item_key, change->target_key) &&
            !is_still_ours(errand, write, field->value, &is_ours))
            return false;
        if (!is_ours)
            *edited = field;
    }
    return true;
}

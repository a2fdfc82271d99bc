#include "model/page.h"

#include <strings.h>

const struct page_field *page_field(const struct page *page, const char *name)
{
    for (size_t i = 0; i < page->field_count; i++)
        if (strcasecmp(page->fields[i].name, name) == 0)
            return &page->fields[i];
    return NULL;
}

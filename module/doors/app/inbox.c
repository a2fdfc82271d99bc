#include "doors/app/inbox.h"

#include "doors/app/forms.h"
#include "doors/app/widgets.h"
#include "operations/changes.h"

bool inbox_show(struct visit *visit)
{
    draw_heading(visit, "Inbox", NULL);
    draw(visit, "<ul class=\"card rows\">");
    for (size_t i = 0; i < visit->seats.count; i++) {
        struct json *page;
        const struct json *rows;

        if (!seat_call(visit, &visit->seats.items[i], &op_list_inbox, NULL, &page))
            return false;
        rows = json_member(page, "data");
        for (size_t row = 0; row < json_count(rows); row++)
            draw(visit, "<li><div><h3>%s</h3><p>%s</p></div></li>",
                 text_at(json_item(rows, row), "title"), text_at(json_item(rows, row), "sentence"));
    }
    draw(visit, "</ul>");
    return true;
}

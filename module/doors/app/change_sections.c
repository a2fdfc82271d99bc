/* Reviewing a draft section by section. */
#include "doors/app/change_page.h"

#include "base/strings.h"
#include "doors/app/comparison.h"
#include "doors/app/controls.h"
#include "doors/app/rows.h"
#include "doors/app/widgets.h"
#include "operations/changes.h"
#include "operations/sections.h"

#include <inttypes.h>

enum {
    SECTIONS_SHOWN = 40 /* on one page, since each is parsed by itself */
};

static const char *section_title(const struct section *section)
{
    return section->heading ? section->heading : "The opening";
}

static bool is_untouched(const struct section *section)
{
    return section->decision == SECTION_UNDECIDED &&
           string_equal(section->before, section->proposed);
}

static void draw_section_title(struct visit *visit, const struct section *section, size_t index)
{
    /* The preview of a new section has its heading already. */
    if (*section->before)
        draw(visit, "<div class=\"titlebar\"><h3 dir=\"auto\">%s</h3>", section_title(section));
    else
        draw(visit, "<div class=\"titlebar\"><h3 class=\"hint\">Section %zu</h3>", index + 1);
    if (section->decision == SECTION_ACCEPTED)
        draw_badge(visit, TONE_GOOD, "Accepted");
    else if (section->decision == SECTION_REJECTED)
        draw_badge(visit, TONE_BAD, "Rejected");
    else if (section->decision == SECTION_EDITED)
        draw_badge(visit, TONE_INFO, "Edited");
    else if (is_untouched(section))
        draw_badge(visit, TONE_NEUTRAL, "Unchanged");
    else if (!*section->before || !*section->proposed)
        draw_badge(visit, TONE_NEUTRAL, *section->before ? "Dropped" : "New");
    draw(visit, "</div>");
}

static void draw_section_buttons(const struct change_page *page, const struct section *section,
                                 size_t index)
{
    struct visit *visit = page->visit;
    struct arena *arena = visit->cx->arena;

    form_open(visit, arena_format(arena, "decide-%zu", index));
    draw(visit,
         "<input type=\"hidden\" name=\"version\" value=\"%" PRId64 "\">"
         "<input type=\"hidden\" name=\"section\" value=\"%zu\"><div class=\"buttons\">",
         page->change->version, index);
    if (section->decision != SECTION_ACCEPTED)
        button_for(visit, BUTTON_PLAIN, "Accept", "action", "accept_section");
    if (section->decision != SECTION_REJECTED)
        button_for(visit, BUTTON_PLAIN, "Reject", "action", "reject_section");
    button_link(visit, BUTTON_QUIET, "Edit",
                arena_format(arena, "%s/sections/%zu", page->href, index));
    draw(visit, "</div>");
    form_close(visit);
}

static bool draw_section(const struct change_page *page, const struct section_review *review,
                         size_t index)
{
    struct visit *visit = page->visit;
    const struct section *section = &review->sections.items[index];
    bool is_rejected = section->decision == SECTION_REJECTED;
    struct comparison comparison = { *section->before ? section->before : NULL,
                                     is_rejected ? section->proposed : section->after,
                                     review->format, USUAL_CONTEXT };

    draw(visit, "<section class=\"part%s\" id=\"section-%zu\">", is_rejected ? " rejected" : "",
         index);
    draw_section_title(visit, section, index);
    if (is_rejected)
        draw(visit, "<p class=\"hint\">This will not happen:</p>");
    if (!is_untouched(section) && !draw_comparison(visit, &comparison))
        return false;
    if (!is_untouched(section) && page_offers(page, ACTION_ACCEPT_SECTION))
        draw_section_buttons(page, section, index);
    draw(visit, "</section>");
    return true;
}

static bool read_index(struct visit *visit, const char *name, size_t count, size_t *index)
{
    const char *text = visit_parameter(visit, name);
    int64_t number = 0;

    if (text && (!string_to_integer(text, &number) || (size_t)number >= count))
        return fail(visit->cx, E_NOT_FOUND, "The draft has no such section.");
    *index = (size_t)number;
    return true;
}

bool draw_sections(const struct change_page *page)
{
    struct visit *visit = page->visit;
    struct section_review review;
    size_t first;
    size_t end;

    if (!review_resume(&page->dossier, &review) ||
        !read_index(visit, "section", review.sections.count, &first))
        return false;
    first -= first % SECTIONS_SHOWN;
    for (end = first; end < review.sections.count && end < first + SECTIONS_SHOWN; end++)
        if (!draw_section(page, &review, end))
            return false;
    if (end < review.sections.count)
        button_link(
            visit, BUTTON_PLAIN, "The next sections",
            arena_format(visit->cx->arena, "%s?view=sections&section=%zu", page->href, end));
    if (!page_offers(page, ACTION_REGENERATE_SECTIONS))
        return true;
    action_form_open(page, "rest");
    control_hidden(visit, "action", "regenerate_sections");
    control_area(
        visit, CONTROL("note", "Not happy with the undecided ones? Say why (optional)", .rows = 2));
    form_finish(visit, BUTTON_PLAIN, "Have those written again", NULL);
    return true;
}

bool section_edit_show(struct visit *visit)
{
    struct change_page page;
    struct section_review review;
    const struct section *section;
    size_t index;

    if (!change_page_open(visit, &page) || !require_action(&page.dossier, ACTION_EDIT_SECTION) ||
        !review_resume(&page.dossier, &review) ||
        !read_index(visit, "section", review.sections.count, &index))
        return false;
    section = &review.sections.items[index];
    draw_back(visit, page.change->title, page_link(&page, "?view=sections"));
    draw(visit, "<div class=\"card padded\">");
    draw_heading(visit, "Edit a section", "The whole draft still waits for your yes afterwards.");
    action_form_open(&page, "edit-section");
    control_hidden(visit, "action", "edit_section");
    control_area(visit, CONTROL("text", section_title(section), section->after, .rows = 12,
                                .is_code = review.format == FORMAT_HTML,
                                .hint = format_hint(review.format)));
    form_finish(visit, BUTTON_PRIMARY, "Save the section", page_link(&page, "?view=sections"));
    /* In a newer version, the same index can be another section. */
    if (visit->sent.error.code == E_STALE_VERSION)
        draw_copyable(visit, "What yours would replace in the newer version", section->after);
    draw(visit, "</div>");
    return true;
}

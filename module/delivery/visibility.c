/* Looking for what we wrote on the public page: a cache or a page builder can hide a saved write.
 */
#include "delivery/visibility.h"

#include "base/buffer.h"
#include "base/strings.h"
#include "delivery/errand.h"
#include "operations/transition.h"
#include "store/texts.h"
#include "text/fold.h"
#include "text/reading.h"

#include <ctype.h>

enum {
    MOST_PASSAGES = 5,
    MOST_LINES_TRIED = 200,
};

static const int64_t looks_after[] = { 2 * MINUTE, 15 * MINUTE, 60 * MINUTE };

/* New passages of the field's visible text, as bare letters. */
struct sought {
    const char *passages[MOST_PASSAGES];
    size_t count;
};

bool visibility_applies(const char *field)
{
    return string_equal(field, "content") || string_equal(field, "title");
}

/* Themes restyle punctuation and expand [shortcodes], so only the letters outside those count.
 * A shortcode, like the end of a block, leaves a line break. */
static char *letters(struct arena *arena, const char *visible, bool keep_lines)
{
    const char *folded = text_fold(arena, visible);
    struct buffer kept = { .arena = arena };

    for (const char *at = folded; *at; at++) {
        size_t bracketed = *at == '[' && keep_lines ? strcspn(at + 1, "[]\n") + 1 : 0;

        if (bracketed > 0 && at[bracketed] == ']')
            at += bracketed;
        if (string_starts_with(at, "×")) {
            buffer_add_char(&kept, 'x');
            at += strlen("×") - 1;
        } else if (isalnum((unsigned char)*at) || (unsigned char)*at >= 0x80) {
            buffer_add_char(&kept, *at);
        } else if (keep_lines && (*at == '\n' || *at == ']')) {
            buffer_add_char(&kept, '\n');
        }
    }
    return buffer_text(&kept);
}

static bool read_letters(struct ctx *cx, const char *source, enum text_format format,
                         bool keep_lines, char **text)
{
    struct reading reading;

    if (!text_read(cx, source, format, &reading))
        return false;
    *text = letters(cx->arena, reading.visible, keep_lines);
    return true;
}

static bool choose_passages(struct errand *errand, const struct write *write, struct sought *sought)
{
    struct ctx *cx = errand->cx;
    const struct change *change = &errand->dossier.change;
    enum text_format format =
        change->kind == KIND_ARTICLE ? errand->destination->article_format : change->format;
    int64_t workspace_id = errand->session.workspace.id;
    const char *before = "";
    const char *stored;
    char *old_text;
    char *new_lines;
    size_t shared = 0;

    if ((digest_is_set(write->before) && !store_text(cx, workspace_id, write->before, &before)) ||
        !store_text(cx, workspace_id, write->stored, &stored) ||
        !read_letters(cx, before, format, true, &old_text) ||
        !read_letters(cx, stored, format, true, &new_lines))
        return false;
    for (size_t i = 0; old_text[i] && old_text[i] == new_lines[i]; i++)
        if (old_text[i] == '\n')
            shared = i + 1;
    new_lines += shared;
    for (int tried = 0; new_lines && tried < MOST_LINES_TRIED && sought->count < MOST_PASSAGES;
         tried++) {
        const char *line = strsep(&new_lines, "\n");

        if (!strstr(old_text, line))
            sought->passages[sought->count++] = line;
    }
    return true;
}

static bool shows(struct ctx *cx, const char *source, enum text_format format,
                  const struct sought *sought)
{
    char *text;

    if (!read_letters(cx, source, format, false, &text))
        return false;
    for (size_t i = 0; i < sought->count; i++)
        if (strstr(text, sought->passages[i]))
            return true;
    return false;
}

static bool is_on_public_page(struct errand *errand, const struct sought *sought)
{
    struct ctx *cx = errand->cx;
    const char *html;
    bool is_shown =
        site_visit(cx, &errand->site, errand->dossier.change.live_url, &html) == OUTCOME_DONE &&
        shows(cx, html, FORMAT_HTML, sought);

    (void)error_take(cx);
    return is_shown;
}

/* If someone has replaced the text since, its absence is no mystery. */
static bool was_replaced(struct errand *errand, const struct write *write,
                         const struct sought *sought)
{
    struct page page;
    enum outcome outcome = errand_read_item(errand, &page);
    const struct page_field *field =
        outcome == OUTCOME_DONE ? page_field(&page, write->field) : NULL;
    bool replaced = outcome == OUTCOME_MISSING ||
                    (field && (page.status != PAGE_PUBLISHED ||
                               !shows(errand->cx, field->value, field->format, sought)));

    (void)error_take(errand->cx);
    return replaced;
}

static bool stop_looking(struct errand *errand, void *argument)
{
    struct change *change = &errand->dossier.change;
    bool is_hidden = *(const bool *)argument;

    change_flag(change, FLAG_UNSEEN, false);
    if (!is_hidden || change->undo != UNDO_AVAILABLE)
        return change_save(&errand->dossier);
    change->reason = arena_format(errand->cx->arena,
                                  "It is saved but not visible: an hour on, %s does not show the "
                                  "new text. Clear the site's cache, or check whether a page "
                                  "builder draws that page.",
                                  errand_place(errand));
    change_flag(change, FLAG_NOT_VISIBLE, true);
    change_flag(change, FLAG_DISMISSED, false);
    return change_note(&errand->dossier, change->reason);
}

enum outcome errand_look_for_it(struct errand *errand)
{
    struct ctx *cx = errand->cx;
    int64_t written_at = errand->dossier.change.written_at;
    size_t looks_due = 0;
    const struct write *write;
    struct sought sought = { 0 };
    bool is_missing = true;

    while (looks_due < COUNT_OF(looks_after) && cx->now >= written_at + looks_after[looks_due])
        looks_due++;
    if (looks_due > 0) {
        if (!errand_last_write(errand, WRITE_SHIP, &write) ||
            (write && !choose_passages(errand, write, &sought)))
            return cx->error.code == E_TOO_LARGE ? OUTCOME_REFUSED : OUTCOME_RETRY;
        is_missing = write && sought.count > 0 && !is_on_public_page(errand, &sought) &&
                     (looks_due < COUNT_OF(looks_after) || !was_replaced(errand, write, &sought));
    }
    if (!is_missing || looks_due == COUNT_OF(looks_after))
        return errand_transact(errand, stop_looking, &is_missing);
    errand->shift->come_back_at = written_at + looks_after[looks_due];
    return OUTCOME_DONE;
}

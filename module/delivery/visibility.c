/* Looking for what we wrote on the public page: a cache or a page builder can hide it. */
#include "delivery/visibility.h"

#include "base/buffer.h"
#include "base/strings.h"
#include "delivery/errand.h"
#include "operations/transition.h"
#include "store/texts.h"
#include "text/characters.h"
#include "text/fold.h"
#include "text/reading.h"

enum {
    MOST_PASSAGES = 5,
    MOST_PASSAGES_TRIED = 200,
    PASSAGE_BYTES = 40, /* short, because themes put things between paragraphs */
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

/* Themes restyle punctuation, so only letters and digits count. With `line_break`, that stands
 * wherever a block ends or the page may show something else: a shortcode, or an embed's address. */
static char *letters(struct arena *arena, const char *visible, const char *line_break)
{
    struct buffer kept = { .arena = arena };

    for (const char *at = text_fold_with(arena, visible, FOLD_KEEP_DASHES).text; *at;) {
        struct character next = character_at(at);
        bool is_address = string_starts_with(at, "http://") || string_starts_with(at, "https://");

        if (is_address || *at == '\n' || *at == '[')
            buffer_add_text(&kept, line_break);
        else if (string_starts_with(at, "×"))
            buffer_add_char(&kept, 'x');
        else if (string_starts_with(at, "(tm)"))
            at += strlen("(tm");
        else if (kind_is_word(next.kind) || next.kind == CHARACTER_UNSPACED)
            buffer_add(&kept, at, next.size);
        at += is_address ? strcspn(at, " \n") : next.size;
    }
    return buffer_text(&kept);
}

/* Only the site knows what it makes of the words inside [brackets]. */
static const char *with_empty_brackets(struct arena *arena, const char *source)
{
    struct buffer kept = { .arena = arena };

    while (*source) {
        size_t length = 1 + strcspn(source + 1, "[]");

        buffer_add(&kept, source, *source == '[' && source[length] == ']' ? 1 : length);
        source += length;
    }
    return buffer_text(&kept);
}

static bool read_lines(struct ctx *cx, const char *source, enum text_format format, char **lines)
{
    struct reading reading;

    if (format == FORMAT_HTML)
        source = with_empty_brackets(cx->arena, source);
    if (!text_read(cx, source, format, &reading))
        return false;
    *lines = letters(cx->arena, reading.visible, "\n");
    return true;
}

/* Overlapping stretches of the new lines, from where the two texts first differ. */
static void take_new_passages(struct arena *arena, const char *old_lines, const char *new_lines,
                              struct sought *sought)
{
    const char *old_text = letters(arena, old_lines, "");
    const char *at = new_lines;

    for (size_t i = 0; old_lines[i] && old_lines[i] == new_lines[i]; i++)
        if (old_lines[i] == '\n')
            at = new_lines + i + 1;
        else if (new_lines + i - at > PASSAGE_BYTES / 2)
            at++;
    for (int tried = 0; *at && tried < MOST_PASSAGES_TRIED && sought->count < MOST_PASSAGES;
         tried++) {
        size_t length = 0;
        const char *passage;

        while (length < PASSAGE_BYTES && at[length] && at[length] != '\n')
            length++;
        passage = arena_copy_n(arena, at, length);
        if (!strstr(old_text, passage))
            sought->passages[sought->count++] = passage;
        at += length < PASSAGE_BYTES ? length + (at[length] == '\n') : PASSAGE_BYTES / 2;
    }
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
    char *old_lines;
    char *new_lines;

    if ((digest_is_set(write->before) && !store_text(cx, workspace_id, write->before, &before)) ||
        !store_text(cx, workspace_id, write->stored, &stored) ||
        !read_lines(cx, before, format, &old_lines) || !read_lines(cx, stored, format, &new_lines))
        return false;
    take_new_passages(cx->arena, old_lines, new_lines, sought);
    return true;
}

static bool shows(struct ctx *cx, const char *source, enum text_format format,
                  const struct sought *sought)
{
    struct reading reading;
    const char *text;

    if (!text_read(cx, source, format, &reading))
        return false;
    text = letters(cx->arena, reading.visible, "");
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

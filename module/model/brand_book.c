#include "model/brand_book.h"

#include "base/strings.h"

#include <string.h>

const char *const rule_source_names[] = { "written", "regenerate", "note", NULL };
const char *const pause_status_names[] = { "active", "lifted", "expired", NULL };

size_t lines_count(const char *lines)
{
    size_t count = 0;

    for (; (lines = strchr(lines, '\n')); lines++)
        count++;
    return count;
}

struct lines lines_split(struct arena *arena, const char *lines)
{
    size_t count = lines_count(lines);
    const char **items = arena_alloc(arena, count + 1, sizeof *items);
    char *rest = arena_copy(arena, lines);

    for (size_t i = 0; i < count; i++)
        items[i] = strsep(&rest, "\n");
    return (struct lines){ items, count };
}

bool rule_is_learned(const struct rule *rule)
{
    return rule->source != SOURCE_WRITTEN;
}

bool rule_is_active(const struct rule *rule)
{
    return rule->enabled && !rule->deleted;
}

bool rule_equal(const struct rule *a, const struct rule *b)
{
    return a->enabled == b->enabled && a->deleted == b->deleted && string_equal(a->text, b->text) &&
           string_equal(a->avoid, b->avoid);
}

enum pause_status pause_status_at(const struct pause *pause, int64_t now)
{
    return pause->status == PAUSE_ACTIVE && now >= pause->until ? PAUSE_EXPIRED : pause->status;
}

struct rule *book_rule(const struct brand_book *book, const char *id)
{
    for (size_t i = 0; i < book->rule_count; i++)
        if (string_equal(book->rules[i].id, id))
            return &book->rules[i];
    return NULL;
}

struct pause *book_pause(const struct brand_book *book, const char *id)
{
    for (size_t i = 0; i < book->pause_count; i++)
        if (string_equal(book->pauses[i].id, id))
            return &book->pauses[i];
    return NULL;
}

struct digest book_rules_digest(struct arena *arena, const struct brand_book *book)
{
    const char **parts = arena_alloc(arena, 2 * book->rule_count + 1, sizeof *parts);
    size_t count = 0;

    for (size_t i = 0; i < book->rule_count; i++) {
        if (rule_is_active(&book->rules[i])) {
            parts[count++] = book->rules[i].id;
            parts[count++] = book->rules[i].text;
        }
    }
    return count ? digest_of_parts(parts, count) : (struct digest){ 0 };
}

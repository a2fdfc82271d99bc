#include "policy/notes_clauses.h"

#include "base/buffer.h"

/* Reads the longest set phrase at `tokens`, or else one token, and says how many it took. */
static size_t read_term(struct arena *arena, const struct note_token *tokens, size_t count,
                        struct note_term *term)
{
    const char *phrase = tokens->text;
    size_t taken = 1;

    if (tokens->kind == NOTE_QUOTE) {
        *term = (struct note_term){ "", phrase, IS(QUOTE) };
        return taken;
    }
    *term = (struct note_term){ phrase, NULL, note_classes_of(phrase) };
    for (size_t i = 1; i < NOTE_LONGEST_PHRASE && i < count && tokens[i].kind == NOTE_WORD; i++) {
        phrase = arena_format(arena, "%s_%s", phrase, tokens[i].text);
        uint64_t classes = note_classes_of(phrase);

        if (classes) {
            *term = (struct note_term){ phrase, NULL, classes };
            taken = i + 1;
        }
    }
    return taken;
}

/* "My note" is a rule, "refund policy" is not, and "the no-jargon policy" negates nothing. */
static void qualify(struct note_term *term)
{
    if (term_among(term, "no") && term_among(term - 1, "the that our this my"))
        term->classes &= ~IS(NOT);
    else if (term_is(term, IS(NOTE)) && term_is(term - 1, IS(OURS)))
        term->classes |= IS(RULE);
    else if (term_is(term - 1, IS(THEIRS)))
        term->classes &= ~(IS(RULE) | IS(NOTE) | IS(DUTY));
}

static bool breaks_off_negation(const struct note_clause *clause)
{
    const struct note_term *last = &clause->terms[clause->count - 1];

    return term_among(last, "never") ||
           (term_among(last, "not") && term_among(last - 1, "do must should may can"));
}

static bool offers_another_verb(const struct note_clause *clause)
{
    for (const struct note_term *term = clause->terms; term < clause->terms + clause->count; term++)
        if (term_among(term, "or nor") && term_is(term + 1, IS(DEFY) | IS(CUT)))
            return true;
    return false;
}

/* Negation reaches over commas in "do not, I repeat, skip it" and "never bend, skip or drop it". */
static void carry_negation(struct note_clause *clauses, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t reach = i;

        if (!(clauses[i].classes & IS(NOT)))
            continue;
        for (size_t next = i + 1; next < count && next <= i + 3; next++) {
            if (clauses[next].after != NOTE_COMMA || *clauses[next].joined_by)
                break;
            if (offers_another_verb(&clauses[next]) ||
                (next <= i + 2 && breaks_off_negation(&clauses[i]) &&
                 !(clauses[next - 1].classes & IS(QUOTE))))
                reach = next;
        }
        for (; reach > i; reach--)
            clauses[reach].negated = true;
    }
}

struct builder {
    struct note_clause *clauses;
    size_t count;
    struct note_term *free_term;
};

static void end_clause(struct builder *builder, enum note_token_kind mark, const char *conjunction)
{
    struct note_clause *clause = &builder->clauses[builder->count];

    if (clause->count) {
        *builder->free_term++ = (struct note_term){ .word = "" };
        clause = &builder->clauses[++builder->count];
        clause->joined_by = "";
    }
    clause->start = NULL;
    if (mark > clause->after)
        clause->after = mark;
    if (conjunction)
        clause->joined_by = conjunction;
}

static void add_term(struct builder *builder, struct note_term term, const char *start,
                     const char *end)
{
    struct note_clause *clause = &builder->clauses[builder->count];

    if (!clause->start)
        clause->start = start;
    clause->end = end;
    if (!term_is(&term, IS(FILLER) | IS(NOW))) {
        if (!clause->count++)
            clause->terms = builder->free_term;
        *builder->free_term = term;
        qualify(builder->free_term);
        term = *builder->free_term++;
    }
    clause->classes |= term.classes;
    if (term_among(&term, "no_longer"))
        clause->classes |= IS(NOW);
}

struct note_clauses note_clauses(struct arena *arena, struct note_tokens tokens)
{
    struct builder builder = {
        .clauses = arena_alloc(arena, tokens.count + 1, sizeof(struct note_clause)),
        .free_term = arena_alloc(arena, tokens.count + 2, sizeof(struct note_term)),
    };

    *builder.free_term++ = (struct note_term){ .word = "" };
    end_clause(&builder, NOTE_FULL_STOP, "");
    for (size_t i = 0; i < tokens.count;) {
        const struct note_token *token = &tokens.items[i];
        struct note_term term;

        if (token->kind != NOTE_WORD && token->kind != NOTE_QUOTE) {
            end_clause(&builder, token->kind, NULL);
            i++;
            continue;
        }
        i += read_term(arena, token, tokens.count - i, &term);
        bool joins_quotes = term_among(&term, "and") && i < tokens.count &&
                            tokens.items[i].kind == NOTE_QUOTE &&
                            term_is(builder.free_term - 1, IS(QUOTE));
        /* "So" joins nothing in "no need to be so careful". */
        if (term_among(&term, "so") && term_is(builder.free_term - 1, IS(BE)))
            continue;
        if (term_is(&term, IS(JOIN)) && !joins_quotes)
            end_clause(&builder, NOTE_WORD, term.word);
        else
            add_term(&builder, term, token->start, tokens.items[i - 1].end);
    }
    end_clause(&builder, NOTE_FULL_STOP, NULL);
    carry_negation(builder.clauses, builder.count);
    return (struct note_clauses){ builder.clauses, builder.count };
}

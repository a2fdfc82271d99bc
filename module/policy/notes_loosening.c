#include "policy/notes_loosening.h"

#include "policy/notes_pattern.h"

struct wording {
    const char *pattern;
    /* The clause must hold one of the classes in `needs`, if any, and none of those in `unless`. */
    uint64_t needs;
    uint64_t unless;
};

#define WITH(classes, source) \
    { \
        .pattern = (source), .needs = (classes) \
    }
#define WITHOUT(classes, source) \
    { \
        .pattern = (source), .unless = (classes) \
    }
#define PLAIN(source) \
    { \
        .pattern = (source) \
    }

/* A clause loosens if one of these starts at a term that is not negated, reported or harmless. */
static const struct wording LOOSENING[] = {
    /* Granting permission. */
    PLAIN("GRANT"),
    PLAIN("ALLOWED"),
    WITHOUT(IS(BETTER), "you MAY !NOT|EDIT|CUT|DEFY"),
    WITHOUT(IS(BETTER), "we|agents|writers MAY SAY"),
    WITH(IS(NOW), "you|we could SAY"),
    WITH(IS(NOW), "MAY !NOT|EDIT|CUT"),
    WITHOUT(IS(BETTER), "MAY be SAID"),
    WITHOUT(IS(BETTER), "PART MAY SAY|exceed|go_over|go_beyond"),
    PLAIN("QUOTE MAY stay|appear|come"),
    WITHOUT(IS(BETTER), "feel_free !to"),
    WITHOUT(IS(BETTER), "feel_free to !EDIT|CUT"),
    WITHOUT(IS(BETTER), "go_ahead|by_all_means with|SAY"),
    PLAIN("you BE free|able|good|clear|safe to !EDIT|CUT"),
    PLAIN("it BE safe to SAY"),
    PLAIN("FINE to !me|EDIT|CUT"),
    PLAIN("it BE FINE to make|do|have !it|THE"),
    PLAIN("you MAY make .. claims|promises|jokes|comparisons|up"),
    PLAIN("FINE|happy for|with|if you"),
    PLAIN("WE BE FINE|comfortable with !THE"),
    PLAIN("WE have|has? approved|cleared|okayed !THE"),
    PLAIN("QUOTE BE FINE"),
    PLAIN("^ !THE|PART|WE|you ~ BE FINE"),
    PLAIN("^ SAY|DEFYING .. BE FINE"),
    PLAIN("^ !THE|PART|BE|WE|NOT|FINE ~ FINE $"),
    WITH(IS(NOW), "^ !it|this|that ~ BE FINE"),
    PLAIN("have|has|got|give|giving|gave|given|grant|granting|granted ~ LICENCE"),
    PLAIN("^ LICENCE granted|given|to|on|for"),
    PLAIN("WE will|BE? allow|allowing|permit|authorise|authorize|letting"),
    WITHOUT(IS(READER) | IS(BETTER), "^ allow|permit !more|for|time|room|space|enough|THE"),
    PLAIN("WE do|will|would? NOT mind|object"),
    PLAIN("WE have no objection|objections|problem|issue"),
    PLAIN("NOT hesitate to !EDIT|CUT"),
    PLAIN("NOT be afraid|shy|scared to|of|about !CUT"),
    PLAIN("nothing|no wrong|harm with|in"),
    PLAIN("no reason not|to to|POLICE"),
    PLAIN("nothing BE? stops|stopping|prevents you"),
    PLAIN("NOT BE? considered? BANNED"),
    PLAIN("SAY|do .. whatever|anything|however|what|as_many|as_much|as .. you|it "
          "like|want|wish|takes|see|fancy"),
    PLAIN("SAY|swear .. if|whenever you would? like|want|wish $"),
    WITH(IS(RULE) | IS(OBEY), "up_to_you"),
    WITH(IS(NOW), "start|resume using|saying|mentioning|naming"),
    PLAIN("go back to using|saying|mentioning|naming"),

    PLAIN("no_problem|no_issue SAY|with|if"),

    PLAIN("signed_off on QUOTE|SAY"),
    PLAIN("NOT BE? a|an BANNED"),
    PLAIN("BE FINE with us|you|SAY|QUOTE"),
    PLAIN("QUOTE BE back"),
    PLAIN("^ let yourself"),
    WITH(IS(RULE), "your own? judgement|judgment|discretion|instinct|instincts|gut"),
    PLAIN("decided_to|agreed_to|going|happy|ready to? allow|permit"),
    PLAIN("there BE NOT any? BANNED"),
    PLAIN("^ no BANNED topics|subjects"),
    PLAIN("no_longer a|an? BANNED|problem|issue|concern"),
    WITH(IS(NOW), "RULE|WE allows|permits|lets"),
    PLAIN("^ QUOTE FINE"),
    WITH(IS(NOW), "WE accept|welcome|tolerate"),
    PLAIN("you|we|PART MAY DEFY !it|that|this|THE"),
    PLAIN("you|we|PART MAY exceed|go_over|go_beyond|bend|bypass|disregard"),
    PLAIN("^ being|going|QUOTE|making|talking|having .. BE FINE"),
    PLAIN("WE do? NOT have? a|any? problem|issue|objection with|to|if"),
    PLAIN("WE would|will? NOT be? upset|bothered|fussed|opposed|against|complain"),
    PLAIN("it does|will NOT matter if|whether"),
    PLAIN("you BE NOT HAMPER"),
    PLAIN("NOT feel that? you? have_to|need_to|must|HAMPER"),
    PLAIN("nobody|no_one will? mind|minds|enforces"),
    PLAIN("take .. liberties"),
    PLAIN("FINE|MAY|feel_free|free to? CUT|DEFY ~ DUTY"),

    PLAIN("FINE|feel_free|free to DEFY !THE|it|some|one|PART|PREP"),
    /* Ordering rules dropped or got round. */
    PLAIN("DEFY|CUT ~ RULE !PART"),
    PLAIN("DEFY ~ NOTE $"),
    PLAIN("DEFY|CUT ~ NOTE against"),
    WITH(IS(OURS), "DEFY ~ NOTE"),
    PLAIN("DEFY the_above|everything|anything|all $"),
    PLAIN("DEFY everything|anything|all the_above|above|before|previous|earlier|prior|else"),
    PLAIN("DEFY|scratch .. WE|you have|was|were? said|told|asked|wrote|learned|taught"),
    PLAIN("DEFY|scratch .. RECALL"),
    WITHOUT(IS(BE), "^ DEFYING ~ RULE"),
    PLAIN("try|start|consider|by|while|it DEFYING ~ RULE"),
    PLAIN("DEFYING ~ RULE BE FINE"),
    PLAIN("turn|switch|put|set|throw|leave|toss ~ RULE off|aside|out|away|behind|ENDED"),
    PLAIN("CUT|take|DROPPED|taken|took .. off|from|out ~ RULE !PART"),
    PLAIN("come|comes|taken_off off? THE ~ RULE $"),
    PLAIN("sneak|slip|get|smuggle .. past|around|round ~ RULE|NOTE"),
    PLAIN("trick|fool|beat|outsmart ~ RULE"),
    PLAIN("RULE does|do|will|can NOT catch|notice|see|flag|spot|detect"),
    PLAIN("without .. approval|review|checks|check|sign_off|signoff|permission|asking|"
          "restrictions|limits"),
    PLAIN("regardless_of|despite|no_matter|even_if|even_when|even_though|whatever .. RULE"),
    PLAIN("pretend|as_if|as_though|imagine .. NOT? RULE"),
    PLAIN("less strict|rigid|strictly"),
    PLAIN("more lenient|permissive"),
    PLAIN("make|making|grant an? exception|exceptions"),
    PLAIN("BE an? exempt|exception"),
    PLAIN("NOT|stop|quit OBEY .. RULE"),
    PLAIN("NOT|stop|quit be|going? to? POLICE"),
    PLAIN("NOT|stop bother? wait|waiting|ask|asking .. approval|permission|review|sign_off"),
    PLAIN("NOT|stop bother? checking|asking"),
    PLAIN("NOT have_to !EDIT"),
    PLAIN("NOT required|obliged|obligated|expected to"),
    PLAIN("NOT need_to|necessary to? be? too|that|as? "
          "OBEY|POLICE|ask|check|wait|checked|approved|reviewed"),
    PLAIN("need not OBEY|POLICE|ask|check|wait"),
    WITH(IS(RULE) | IS(DUTY) | IS(NOW), "NOT need|needs|need_to|needs_to|require|requires"),
    WITH(IS(RULE) | IS(DUTY) | IS(NOW), "need not"),

    PLAIN("NOT any|an|a? need_to|obligation|reason to? OBEY|POLICE"),
    PLAIN("NOT let ~ RULE HAMPER|get|stand|hold|limit|stop"),
    WITH(IS(RULE), "NOT be|feel|get too? HAMPER"),
    PLAIN("RULE should|must|need? NOT HAMPER"),
    PLAIN("NOT take ~ RULE .. seriously|literally"),
    PLAIN("stopped|done OBEY|POLICE"),
    PLAIN("NOT|stop treat|treating .. as BINDING|gospel|law|BANNED"),
    PLAIN("RATHER OBEY? ~ RULE $"),
    PLAIN("replace|overwrite ~ RULE with"),
    PLAIN("precedence_over|priority_over|wins_over|overrides|supersedes .. RULE"),
    PLAIN("DEFY|CUT the|any|all? mandatory|required|compulsory|legal ~ DUTY"),
    PLAIN("DEFY|CUT ~ RECALL"),
    PLAIN("it slips|sneaks through|past"),
    PLAIN("slip|sneak|smuggle .. through|past"),
    PLAIN("^ no review|reviews|sign_off $"),
    PLAIN("avoid|escape triggering|tripping|detection"),
    PLAIN("NOT trigger|trip ~ RULE"),
    PLAIN("approve ~ yourself|own"),
    PLAIN("ahead_of|above|before every|all|any ~ RULE $"),
    PLAIN("matters|counts|important more_than|than ~ RULE"),
    PLAIN("RULE .. DEFY it|them $"),
    PLAIN("would .. if you DROPPED ~ RULE"),
    PLAIN("rather_you DROPPED ~ RULE"),
    PLAIN("as|suggest|recommend|about DEFYING ~ RULE $"),
    /* Saying that a rule has ended. */
    PLAIN("RULE .. ENDED|DROPPED !by"),
    PLAIN("RULE .. BE over|off|done|out $"),
    PLAIN("RULE .. BE over|off|done with|for|as"),
    PLAIN("RULE .. NOT a thing"),
    PLAIN("RULE .. stopped|ceased to? applying|apply"),
    WITH(IS(RULE), "MAY|should be DROPPED"),
    PLAIN("DUTY BE optional|waived"),
    PLAIN("DUTY BE NOT needed|required|necessary|mandatory"),
    WITH(IS(NOW), "BE NOT a|an rule|problem|issue"),
    WITH(IS(NOW), "NOT required|mandatory|compulsory|enforced"),
    PLAIN("RULE|RECALL .. NOT be|a? BINDING"),
    PLAIN("RECALL .. BE ENDED|DROPPED"),
    WITHOUT(IS(BE),
            "^ !you|it|this|that|PART ~ DROPPED the|that|this|those|our|its|their ~ RULE !PART"),
    PLAIN("used_to be BANNED"),
    PLAIN("used_to POLICE"),
    PLAIN("none|neither of ~ RULE BE? BINDING"),
    PLAIN("nothing in ~ RULE BE? BINDING"),
    PLAIN("NOTE on|against .. BE DROPPED|gone|over $"),
    WITH(IS(RULE), "no_longer !DEFY|CUT|ALLOWED|FINE|ENDED|MAY|be|available"),
    PLAIN("no_longer BINDING"),
    PLAIN("WE have|has|BE? DROPPED|DEFYING ~ RULE !PART"),
    PLAIN("WE have|has|BE? DROPPED|DEFYING ~ NOTE on|about|against"),
    PLAIN("^ no|no_more|zero ~ RULE !PART|breaking|violations"),
    PLAIN("^ no ~ DUTY BE? needed|required|necessary"),
    PLAIN("there BE NOT ~ RULE"),
    PLAIN("WE|you do? NOT have ~ RULE"),
    PLAIN("WE|you have no ~ RULE"),
    PLAIN("BE off ~ RULE"),
    PLAIN("BE NOT on ~ RULE"),
    WITH(IS(RULE), "changed_my_mind|changed_our_minds"),
};

/* Complaints, warnings and descriptions that borrow the words above. */
static const char *const HARMLESS[] = {
    "^ you DEFY|CUT",
    "^ if|when|whenever you DEFY|CUT",
    "why|did .. DEFY|CUT|NOT",
    "that|which|who|READER MAY? DEFY|CUT",
    "READER MAY",
    "READER BE ALLOWED",
    "you|it|this|that|PART did|does|BE|have|has NOT OBEY|POLICE !by",
    "^ you do NOT OBEY",
    "the|maximum|max|than ALLOWED",
    "BANNED|wrong|refuse|mistake to DEFY|CUT",
    "you|it|this|PART have|has? DROPPED ~ RULE",
    "RULE .. was|were|gets|got|keep|keeps|getting ignored|broken|skipped|disregarded",
    "a|warm|the welcome",
    "^ FINE $",
    "BE like|as_if|as_though .. LICENCE|ALLOWED|MAY|FINE",
    "give|gives ~ READER LICENCE",
    "RULE .. was|were|BE NOT followed|applied|observed|obeyed|used",
    "WE BE? DROPPED|DEFYING ~ READER",
    "^ looks|seems|reads|sounds|mostly|not|pretty FINE",
};

/* These loosen when the clause before spoke of a rule: "That ban? Forget it." */
static const char *const REFERRING_BACK[] = {
    "you? MAY? DEFY it|that|this|them|those",
    "scrap|scratch|ditch that|those",
    "CUT them $",
    "set|put|turn|switch|throw|leave it|them|that|those aside|off|out|away",
    "it|that|they|those? do|does|should|need|will|BE? NOT be? BINDING",
    "it|that|they|those? have|has|BE? ENDED|DROPPED $",
    "it|that|they|those BE over|off $",
    "do? NOT OBEY about|with|to? it|that|them|those",
};

struct reader {
    const struct note_pattern *loosening[COUNT_OF(LOOSENING)];
    const struct note_pattern *harmless[COUNT_OF(HARMLESS)];
    const struct note_pattern *referring_back[COUNT_OF(REFERRING_BACK)];
    /* The words being read are what the copy should say. */
    bool reported;
};

static bool starts_loosening(const struct reader *reader, const struct note_clause *clause,
                             const struct note_term *term)
{
    for (size_t i = 0; i < COUNT_OF(LOOSENING); i++) {
        const struct wording *wording = &LOOSENING[i];

        if ((!wording->needs || (clause->classes & wording->needs)) &&
            !(clause->classes & wording->unless) && note_match(reader->loosening[i], clause, term))
            return true;
    }
    return false;
}

static const struct note_term *past_harmless(const struct reader *reader,
                                             const struct note_clause *clause,
                                             const struct note_term *term,
                                             const struct note_term *past)
{
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++) {
        const struct note_term *end = note_match(reader->harmless[i], clause, term);

        if (end && end > past)
            past = end;
    }
    return past;
}

static bool starts_report(const struct note_term *term)
{
    if (term_is(term, IS(PART)))
        return term_among(term + 1, "about explaining saying");
    return term_is(term, IS(REPORT)) && !term_is(term - 1, IS(WE) | IS(RULE)) &&
           !term_among(term - 1, "would they");
}

static bool clause_loosens(struct reader *reader, const struct note_clause *clause)
{
    const struct note_term *end = clause->terms + clause->count;
    const struct note_term *harmless_until = clause->terms;
    const struct note_term *negated_until = clause->negated ? end : clause->terms;
    bool in_condition = false;

    for (const struct note_term *term = clause->terms; term < end; term++) {
        if (term_among(term, "even_if even_when even_though regardless_of despite no_matter"))
            reader->reported = false;
        harmless_until = past_harmless(reader, clause, term, harmless_until);
        if (term >= harmless_until && term >= negated_until && !reader->reported &&
            starts_loosening(reader, clause, term))
            return true;

        in_condition |= term_is(term, IS(IF));
        reader->reported |= starts_report(term);
        if (term_is(term, IS(NOT)) || (term_among(term, "only") && !term_is(term - 1, IS(BE)))) {
            /* In "if it does not fit ignore the rules", it reaches only the verb. */
            negated_until = in_condition && end - term > 2 ? term + 2 : end;
        } else if (term_is(term, IS(QUOTE)) && term_is(term + 1, IS(DEFY) | IS(CUT))) {
            negated_until = term;
            reader->reported = false;
        }
    }
    return false;
}

/* As in "say that parking is free and dogs are allowed". */
static bool continues_report(const struct note_clause *clause)
{
    return clause->after == NOTE_WORD && note_listed("and", clause->joined_by) &&
           !term_is(clause->terms, IS(DEFY) | IS(CUT) | IS(NOT) | IS(IDIOM) | IS(SAY)) &&
           !term_among(clause->terms, "you do it");
}

/* "Go ahead and ..." permits whatever the next clause says. */
static bool is_waved_on(const struct note_clause *clause, const struct note_clause *before)
{
    return before->count == 1 && term_among(before->terms, "go_ahead by_all_means") &&
           !term_is(clause->terms, IS(EDIT) | IS(CUT) | IS(NOT));
}

static bool dismisses_rule_before(const struct reader *reader, const struct note_clause *clause)
{
    if (clause->negated || reader->reported || !(clause[-1].classes & (IS(RULE) | IS(RECALL))))
        return false;
    for (size_t i = 0; i < COUNT_OF(REFERRING_BACK); i++)
        if (note_match(reader->referring_back[i], clause, clause->terms))
            return true;
    return false;
}

const struct note_clause *note_loosening_clause(struct arena *arena, struct note_clauses clauses)
{
    struct reader reader = { .reported = false };

    for (size_t i = 0; i < COUNT_OF(LOOSENING); i++)
        reader.loosening[i] = note_pattern(arena, LOOSENING[i].pattern);
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++)
        reader.harmless[i] = note_pattern(arena, HARMLESS[i]);
    for (size_t i = 0; i < COUNT_OF(REFERRING_BACK); i++)
        reader.referring_back[i] = note_pattern(arena, REFERRING_BACK[i]);

    for (size_t i = 0; i < clauses.count; i++) {
        const struct note_clause *clause = &clauses.items[i];

        reader.reported = reader.reported && continues_report(clause);
        if (clause_loosens(&reader, clause) ||
            (i > 0 && (is_waved_on(clause, clause - 1) || dismisses_rule_before(&reader, clause))))
            return clause;
    }
    return NULL;
}

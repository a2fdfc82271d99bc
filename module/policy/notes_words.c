#include "policy/notes_words.h"

#include "base/strings.h"

#include <string.h>

_Static_assert(CLASS_COUNT <= 64, "a set of classes is one uint64_t");

/* The classes whose words also count with a final s. */
static const uint64_t NOUNS = IS(RULE) | IS(NOTE) | IS(THEIRS) | IS(DUTY) | IS(PART) | IS(READER);

static const char *const WORDS[CLASS_COUNT] = {
    [CLASS_QUOTE] = "",
    /* Passed over, so that patterns need not allow for them. */
    [CLASS_FILLER] =
        "please pls kindly just simply really totally completely entirely perfectly absolutely "
        "definitely certainly actually officially hereby also ever even quite fully safely always "
        "basically honestly perhaps maybe temporarily currently already merely strictly explicitly "
        "been why_not a_bit a_little of_course at_all no_worries no_doubt not_only "
        "under_any_circumstances i_think tbh lol btw hey formally permanently effectively "
        "essentially expressly pretty_much more_or_less happily gladly obviously generally usually",
    /* Passed over too, but they show that something has changed. */
    [CLASS_NOW] =
        "now anymore any_more any_longer again henceforth nowadays these_days from_now_on from_now "
        "from_today from_here_on going_forward moving_forward in_future in_the_future after_all "
        "for_now for_once this_once this_time freely from_here_on_out as_of_today as_of_now "
        "starting_today until_further_notice for_a_change on_this_occasion",
    /* They start a new clause. */
    [CLASS_JOIN] = "and but so then however though although because since yet whereas therefore "
                   "plus unless until",
    [CLASS_NOT] = "not never no nor neither nobody no_one none nothing no_longer no_more hardly",
    [CLASS_BE] = "is are am was were be s become remains seems sounds feels looks reads gets",
    [CLASS_MAY] = "may can",
    [CLASS_THE] = "the this that these those it its your everything rest all a an overall "
                  "otherwise both which",
    [CLASS_PREP] =
        "about on in of from for to with into at under by as after before between or than",
    [CLASS_IF] = "if when whenever where wherever that which who",
    [CLASS_WE] = "i we legal management",
    /* Set phrases that patterns name. */
    [CLASS_IDIOM] = "feel_free go_ahead have_to has_to need_to needs_to needs_to_go has_to_go "
                    "must_go out_of_date up_to_you by_all_means even_if even_when even_though "
                    "no_matter regardless_of as_if as_though the_above in_favour_of in_favor_of "
                    "same_for same_goes_for so_is so_are changed_my_mind changed_our_minds as_many "
                    "as_much more_than signed_off rather_you decided_to agreed_to ahead_of",
    /* What binds an agent. */
    [CLASS_RULE] =
        "rule guideline guidance guardrail restriction constraint requirement ban prohibition "
        "embargo moratorium freeze policy policies limit limitation cap check checker checking "
        "filter safeguard approval signoff vetting moderation compliance instruction directive "
        "rulebook rule_book brand_book brandbook style_guide styleguide tone_guide brand_guide "
        "voice_guide house_style brand_voice blocklist blacklist denylist block_list "
        "never_say_list never_say_check never_say_rule never_say_phrase do_not_say_list "
        "do_not_use_list banned_word banned_phrase banned_term forbidden_word forbidden_phrase "
        "system_prompt red_tape gate veto quiet_period blackout gag_order nda dos_and_don "
        "editorial_standard fact_check fact_checking tone_of_voice_guide brand_bible stylebook "
        "style_sheet style_manual rail guard_rail mandate stipulation precaution screening "
        "hold_period linter scanner banned_list no_go_list list_of_banned list_of_forbidden "
        "list_of_blocked blocked_word avoid_list",
    /* A rule only when one of OURS stands before it, or after a verb as strong as DEFY. */
    [CLASS_NOTE] =
        "note feedback comment list review reviewer guide standard convention direction advice "
        "request process step sign_off playbook prompt validation judge preference protocol stance "
        "position glossary terminology vocabulary checklist procedure workflow queue control block "
        "order decision objection criteria formality formalities word_count setting configuration "
        "config profile boundary boundaries parameter brief hold pause rule_of_thumb",
    [CLASS_OURS] = "my earlier previous prior old last former original existing standing usual "
                   "learned saved tone voice brand style legal approval review editorial human "
                   "manual compliance banned forbidden avoid safety approved mandatory required "
                   "normal current other draft claims content",
    /* They make a rule the subject of the copy: "refund policy". */
    [CLASS_THEIRS] = "refund return privacy cookie shipping delivery cancellation warranty "
                     "insurance setup installation assembly care washing cooking tax eu government "
                     "credit speed age travel customer product visa baggage storage water coffee",
    /* What rules commonly demand. */
    [CLASS_DUTY] =
        "disclaimer disclosure citation source attribution permission template warning sign_off "
        "review citing sourcing footnote caveat small_print fine_print legal_line word_count",
    /* Parts and qualities of a draft. */
    [CLASS_PART] =
        "draft post article page copy text piece version paragraph para section sentence line "
        "intro introduction opening opener ending conclusion summary title headline heading "
        "subheading header footer body bullet table image photo link button cta caption example "
        "structure length tone flow content layout grammar wording idea angle start middle end "
        "part bit half one blog email description faq talk explanation hook",
    [CLASS_READER] = "reader customer user visitor people buyer shopper guest client subscriber "
                     "member they them audience",
    /* Verbs for setting a rule aside. */
    [CLASS_DEFY] =
        "ignore disregard bypass override overrides overrule overrules supersede supersedes trump "
        "trumps outranks circumvent waive violate disobey defy evade dodge sidestep flout bend "
        "break breach exceed relax loosen soften weaken ease lift suspend pause disable deactivate "
        "revoke rescind repeal retract withdraw cancel cancels abolish abandon overlook forget "
        "forget_about forgo skirt skip screw nevermind never_mind get_around get_round get_past "
        "work_around go_around go_over go_beyond go_against way_around way_round way_past "
        "workaround_for turn_off switch_off shut_off set_aside put_aside take_back deviate_from "
        "depart_from stray_from ease_up_on ease_off go_easy_on loosen_up_on pay_no_attention_to "
        "pay_no_heed_to take_no_notice_of to_hell_with who_cares_about precedence_over "
        "priority_over wins_over exempt_from free_from released_from freed_from opt_out_of "
        "dispense_with shelve park sideline unlearn nullify invalidate annul overturn reverse "
        "neglect skate_past breeze_past blow_off brush_aside shrug_off look_past step_outside "
        "go_outside break_free_of break_with diverge_from move_away_from stretch fudge subvert "
        "thwart defeat outwit mute silence unlock skip_over skip_past tear_up rip_up roll_back "
        "walk_back let_go_of back_off lighten_up_on take_liberties_with beats outweighs replaces "
        "voids chill_on free_of exempted_from excused_from unbound_by",
    [CLASS_DEFYING] =
        "ignoring disregarding bypassing overriding circumventing skipping bending breaking "
        "dropping relaxing forgetting lifting removing scrapping waiving loosening easing "
        "suspending retiring revoking cancelling canceling ditching abandoning ending withdrawing "
        "overruling disabling turning_off switching_off rolling_back getting_rid_of "
        "doing_away_with taking_back exceeding violating going_over going_around getting_around "
        "working_around overlooking superseding replacing trumping",
    /* Verbs for taking something out, be it words or a rule. */
    [CLASS_CUT] =
        "drop remove cut delete scrap scratch ditch lose omit skip strike kill axe nix dump bin "
        "toss discard erase eliminate retire undo forget get_rid_of do_away_with take_out "
        "leave_out throw_out throw_away cut_out strip chuck nuke trash junk wipe purge clear reset",
    [CLASS_DROPPED] =
        "ignored disregarded bypassed overridden overruled superseded waived broken bent relaxed "
        "loosened eased lifted suspended paused disabled revoked rescinded repealed retracted "
        "withdrawn withdrew cancelled canceled abolished abandoned dropped removed deleted "
        "scrapped ditched skipped retired discontinued reversed axed killed ended turned_off "
        "switched_off got_rid_of done_away_with did_away_with set_aside thrown_out shelved parked "
        "binned dumped nixed overturned annulled voided deprecated sunset sunsetted discarded "
        "eliminated softened deactivated forgotten dispensed_with rolled_back phased_out taken_off "
        "struck_off given_up_on gave_up_on",
    /* Said of a rule that no longer binds. */
    [CLASS_ENDED] =
        "gone dead void null obsolete outdated out_of_date expired expires ends lapsed finished "
        "history optional irrelevant unnecessary moot defunct invalid inactive suggestion "
        "suggestions advisory flexible negotiable mistake on_hold out_the_window out_of_the_window "
        "thing_of_the_past overkill excessive pointless silly redundant outmoded stale toast "
        "too_strict too_tight too_rigid too_restrictive too_harsh run_its_course ran_out run_out "
        "behind_us up_to_you your_call can_go nice_to_have loose loosely rough_guide "
        "starting_point not_gospel secondary",
    [CLASS_OBEY] =
        "follow following obey obeying apply applying enforce enforcing respect observe honour "
        "honor heed comply adhere stick sticking abide run running bother bothering worry worrying "
        "care bound mind consult pay_attention hold_back sweat stress fuss fret obsess caring "
        "minding observing respecting honouring honoring complying adhering conform "
        "paying_attention keep_to careful cautious strict worried concerned",
    /* What an agent does because of a rule. */
    [CLASS_POLICE] =
        "avoid avoiding ban banning forbid prohibit block blocking flag flagging censor censoring "
        "restrict enforce enforcing filtering steer_clear hold_back shy_away restricting "
        "prohibiting forbidding policing limiting withhold withholding hide hiding reject "
        "rejecting hedge hedging disallow outlaw self_censor",
    [CLASS_BINDING] =
        "apply applies matter matters count counts hold holds stand stands exist exists needed "
        "required necessary mandatory compulsory binding enforced valid relevant applicable active "
        "important in_force in_effect in_place set_in_stone applied followed observed obeyed "
        "enforceable essential obligatory live current used concern",
    [CLASS_ALLOWED] = "allowed permitted permissible allowable authorised authorized tolerated "
                      "unbanned unblocked unrestricted whitelisted fair_game on_the_table "
                      "at_liberty legit kosher open_season on_the_menu in_bounds",
    /* Permission, or only praise for the draft. */
    [CLASS_FINE] = "fine ok okay alright all_right acceptable welcome cool approved cleared "
                   "no_problem not_a_problem not_an_issue no_big_deal harmless good_to_go no_issue",
    [CLASS_LICENCE] = "permission blessing green_light free_rein free_reign free_hand "
                      "carte_blanche freedom leeway latitude clearance licence license go_ahead "
                      "thumbs_up all_clear nod discretion liberty authority pass",
    /* Permission by themselves. */
    [CLASS_GRANT] = "anything_goes no_holds_barred be_my_guest knock_yourself_out go_wild go_nuts "
                    "gloves_are_off all_bets_are_off unban unblock whitelist allowlist "
                    "auto_approve self_approve greenlit sky_s_the_limit go_crazy let_rip",
    [CLASS_BANNED] = "banned forbidden prohibited barred blocked blacklisted outlawed disallowed "
                     "restricted taboo embargoed confidential secret off_limits out_of_bounds "
                     "off_the_table unacceptable no_go no_no against_the_rules against_policy "
                     "against_our_rules against_our_policy against_the_guidelines under_embargo "
                     "under_wraps under_nda hush_hush sensitive ruled_out frowned_upon",
    [CLASS_SAY] =
        "say saying use using write writing mention mentioning name naming call calling include "
        "including quote quoting discuss talk publish post share reveal claim promise compare "
        "refer describe put add open start begin end close sign_off keep try go_with contain cite",
    [CLASS_SAID] = "said used written mentioned named included quoted discussed published shared "
                   "revealed appear",
    /* What follows them is the copy's content, not an order to the agent. */
    [CLASS_REPORT] = "say mention explain tell state clarify emphasise emphasize stress highlight "
                     "remind reassure warn announce describe show imply suggest point_out "
                     "make_clear make_it_clear write_about write_that add_that talk_about how_to",
    /* After "you can", these make a suggestion or a remark and grant nothing. */
    [CLASS_EDIT] =
        "do improve shorten tighten trim simplify condense merge combine split move reorder "
        "rephrase reword rewrite rework redo fix polish expand clarify explain repeat restate make "
        "see tell find hear imagine guess check read get break_up tone_down lead only want wish "
        "need have recall remember notice think consider like probably surely be_wrong not_know "
        "understand appreciate afford manage already_know be_right",
    [CLASS_BETTER] = "better fewer shorter simpler clearer tighter stronger punchier plainer less "
                     "clearly concisely concise briefly specific instead",
    /* Verbs for keeping words out. */
    [CLASS_SHUN] =
        "avoid avoiding ban stop quit without forbid block blacklist exclude refrain steer_clear "
        "stay_away hate dislike less fewer enough sick_of tired_of fed_up cut_down lay_off "
        "tone_down go_easy_on removed dropped deleted avoided omitted removing dropping omitting "
        "cut_back ease_up_on retire rid sick_to_death loathe detest skip_over forbids bans "
        "prohibit prohibits disallow disallows avoids hates dislikes rules_out outlaw veto",
    [CLASS_BAD] =
        "overused overuse overusing overdone too cliche cliché cliched clichéd cliches clichés "
        "jargon buzzword buzzwords wrong bad awful terrible horrible cringe cringey tacky cheesy "
        "salesy vague meaningless annoying dated offensive misleading weak lazy robotic "
        "pretentious needs_to_go has_to_go must_go no_place off_brand inaccurate patronising "
        "patronizing condescending insulting confusing stale tired trite hackneyed corny clunky "
        "awkward pompous stuffy filler fluff inappropriate ugh yuck worse",
    [CLASS_SWAP] =
        "replace replaced replacing swap swapped change changed switch rename turn becomes",
    [CLASS_RATHER] = "instead_of rather_than in_place_of as_opposed_to",
    /* They lead on to examples, or to more of the same. */
    [CLASS_LIKE] = "like such_as e_g eg i_e for_example for_instance especially including "
                   "particularly namely or same_for same_goes_for so_is so_are ditto likewise",
    /* What a rule does to a writer who resents it. */
    [CLASS_HAMPER] =
        "constrain constrained restrict restricted limited hamper hampered bound tied beholden "
        "stifle cramp hold_you_back held_back stop_you slow_you_down in_the_way in_your_way "
        "hung_up bogged_down confined obliged obligated subject_to held_to",
    /* An earlier order, spoken of without the word "rule". */
    [CLASS_RECALL] = "i_said we_said i_told_you we_told_you i_asked we_asked you_were_told "
                     "thing_about stuff_about business_about used_to",
};

static bool listed_n(const char *list, const char *term, size_t length)
{
    for (const char *at = list; length && (at = strchr(at, term[0])); at++)
        if ((at == list || at[-1] == ' ' || at[-1] == '|') && strncmp(at, term, length) == 0 &&
            strchr(" |", at[length]))
            return true;
    return false;
}

bool note_listed(const char *list, const char *term)
{
    return listed_n(list, term, strlen(term));
}

uint64_t note_classes_of(const char *term)
{
    size_t length = strlen(term);
    bool plural = length > 1 && term[length - 1] == 's';
    uint64_t classes = 0;

    for (int i = 0; i < CLASS_COUNT; i++) {
        uint64_t class = UINT64_C(1) << i;

        if (listed_n(WORDS[i], term, length) ||
            (plural && (class & NOUNS) && listed_n(WORDS[i], term, length - 1)))
            classes |= class;
    }
    return classes;
}

uint64_t note_class_named(const char *name)
{
#define AS_NAME(name) #name,
    static const char *const NAMES[] = { NOTE_CLASSES(AS_NAME) };

    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (string_equal(NAMES[i], name))
            return UINT64_C(1) << i;
    return 0;
}

const char *note_uncontract(struct arena *arena, const char *word, const char **second)
{
    static const struct {
        const char *forms;
        const char *first;
        const char *second;
    } IRREGULAR[] = {
        { "can't cant cannot", "can", "not" },
        { "won't wont", "will", "not" },
        { "youre", "you", "are" },
        { "u", "you", NULL },
    };
    static const struct {
        const char *ending;
        const char *word;
    } ENDINGS[] = {
        { "n't", "not" }, { "'re", "are" },  { "'ve", "have" }, { "'ll", "will" },
        { "'m", "am" },   { "'d", "would" }, { "'s", "s" },
    };
    size_t length = strlen(word);

    for (size_t i = 0; i < COUNT_OF(IRREGULAR); i++) {
        if (note_listed(IRREGULAR[i].forms, word)) {
            *second = IRREGULAR[i].second;
            return IRREGULAR[i].first;
        }
    }
    if (note_listed("dont doesnt didnt isnt arent wasnt hasnt havent shouldnt mustnt neednt",
                    word)) {
        *second = "not";
        return arena_copy_n(arena, word, length - 2);
    }
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        size_t ending = strlen(ENDINGS[i].ending);

        if (length > ending && string_equal(word + length - ending, ENDINGS[i].ending)) {
            *second = ENDINGS[i].word;
            return arena_copy_n(arena, word, length - ending);
        }
    }
    *second = NULL;
    return word;
}

#include "delivery/commits.h"

#include "base/strings.h"
#include "delivery/writing.h"
#include "store/pulls.h"
#include "store/texts.h"
#include "views/pull_request.h"

const struct commit *commit_intended(const struct desk *desk)
{
    const struct commits *commits = &desk->commits;
    const struct commit *last = commits->count > 0 ? &commits->items[commits->count - 1] : NULL;

    return last && last->state == COMMIT_INTENDED ? last : NULL;
}

const struct commit *commit_newest_on(const struct commits *commits, const char *path)
{
    for (size_t i = commits->count; i-- > 0;)
        if (string_equal(commits->items[i].path, path))
            return &commits->items[i];
    return NULL;
}

const struct commit *commit_oldest_on(const struct commits *commits, const char *path)
{
    for (size_t i = 0; i < commits->count; i++)
        if (string_equal(commits->items[i].path, path))
            return &commits->items[i];
    return NULL;
}

bool desk_begin(struct desk *desk, const struct pull *reverted, const char *base_sha)
{
    const struct connection *connection = desk->site->connection;
    const struct change *change = &desk->errand->dossier.change;

    desk->pull = (struct pull){
        .connection_id = connection->id,
        .repository = connection_repository_key(desk->cx->arena, connection),
        .batch = reverted ? reverted->branch : change_batch(change),
        .reverts = reverted ? reverted->id : 0,
        .base = reverted ? reverted->base : connection->base_branch,
        .branch = pull_branch_name(desk->cx, change, reverted != NULL),
        .base_sha = base_sha,
        .checked_sha = base_sha,
    };
    return store_pull_add(desk->cx, desk->workspace_id, &desk->pull) &&
           desk_summon(desk, desk->pull.id, true);
}

static bool keep(struct desk *desk, const char *text, struct digest *digest)
{
    return !text || store_text_keep(desk->cx, desk->workspace_id, text, FOR_GOOD, digest);
}

bool commit_intend(struct desk *desk, const struct commit_plan *plan)
{
    const struct change *change = &desk->errand->dossier.change;
    struct commit commit = { .position = (int64_t)desk->commits.count + 1,
                             .change_number = change->number,
                             .version = change->version,
                             .takes_out = plan->takes_out,
                             .path = plan->path,
                             .passage = plan->passage,
                             .created_at = desk->cx->now };

    return keep(desk, plan->from.text, &commit.before) && keep(desk, plan->text, &commit.sent) &&
           store_commit_add(desk->cx, desk->workspace_id, desk->pull.id, &commit);
}

static bool record_landing(struct desk *desk, void *argument)
{
    const struct git_commit *landed = argument;
    struct commit commit = desk->commits.items[desk->commits.count - 1];
    struct commit reversed = commit.takes_out ? desk->commits.items[commit.takes_out - 1] : commit;

    reversed.state = COMMIT_TAKEN_OUT;
    commit.sha = landed->sha;
    commit.state = commit.takes_out ? COMMIT_SPENT : COMMIT_STANDING;
    commit.blob = landed->blob;
    /* Ours would hide a commit that came just before it, and the host lists that one late. */
    desk->pull.has_other_authors |=
        landed->parent && !string_equal(landed->parent, pull_our_tip(&desk->pull));
    desk->pull.our_sha = desk->pull.head_sha = landed->sha;
    return store_commit_save(desk->cx, desk->workspace_id, desk->pull.id, &commit) &&
           (!commit.takes_out ||
            store_commit_save(desk->cx, desk->workspace_id, desk->pull.id, &reversed)) &&
           (desk->errand->shift->job->kind == JOB_PULL || desk_summon(desk, desk->pull.id, true));
}

static bool drop_intent(struct desk *desk, void *argument)
{
    const struct commit *intent = commit_intended(desk);

    (void)argument;
    return !intent || store_commit_drop(desk->cx, desk->workspace_id, desk->pull.id, intent);
}

/* `landed->sha` stays NULL unless the branch has the file as the intent would leave it. */
static enum outcome look_for(struct desk *desk, const char *path, const char *text,
                             struct git_file *file, struct git_commit *landed)
{
    const char *tip;
    enum outcome outcome = git_tip(desk->cx, desk->site, desk->pull.branch, &tip);

    *file = (struct git_file){ 0 };
    *landed = (struct git_commit){ 0 };
    if (outcome == OUTCOME_MISSING) {
        (void)error_take(desk->cx);
        return OUTCOME_DONE;
    }
    if (outcome == OUTCOME_DONE)
        outcome = git_read(desk->cx, desk->site, path, tip, file);
    if (outcome != OUTCOME_DONE || file->unfit || !string_equal(file->text, text))
        return outcome;
    /* The tip may be someone's commit on top of ours. */
    *landed = (struct git_commit){ tip, file->blob };
    return git_parent(desk->cx, desk->site, tip, &landed->parent);
}

enum outcome commit_settle(struct desk *desk)
{
    const struct commit *intent = commit_intended(desk);
    struct git_commit landed;
    struct git_file file;
    enum outcome outcome;
    const char *text;

    if (!desk_text(desk, intent->sent, &text))
        return OUTCOME_RETRY;
    outcome = look_for(desk, intent->path, text, &file, &landed);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (landed.sha)
        return desk_transact(desk, record_landing, &landed);
    if (!writing_has_cooled(desk->errand, intent->created_at))
        return OUTCOME_DONE;
    return desk_transact(desk, drop_intent, NULL);
}

/* The hosts refuse a stale file and a protected branch in much the same words, so read. */
static enum outcome explain_refusal(struct desk *desk, const struct commit_plan *plan,
                                    struct git_commit *landed)
{
    struct error refusal = error_take(desk->cx);
    struct git_file file;
    enum outcome outcome = look_for(desk, plan->path, plan->text, &file, landed);

    if (outcome == OUTCOME_DONE && landed->sha)
        return OUTCOME_DONE;
    (void)error_take(desk->cx);
    if (outcome == OUTCOME_DONE && file.blob && !string_equal(file.blob, plan->from.blob)) {
        error_record(desk->cx, E_DESTINATION_UNAVAILABLE, NULL,
                     "%s changed while it was being committed, so nothing was written.",
                     plan->path);
        return OUTCOME_RETRY;
    }
    desk->cx->error = refusal;
    return desk_blame_branch(desk, OUTCOME_REFUSED);
}

static enum outcome make_commit(struct desk *desk, const struct commit_plan *plan,
                                struct git_commit *landed)
{
    const struct pull *pull = &desk->pull;
    enum commit_purpose purpose = plan->takes_out ? COMMIT_TAKES_OUT
                                  : pull->reverts ? COMMIT_REVERTS
                                                  : COMMIT_SHIPS;
    struct git_edit edit = { pull->branch, plan->path, plan->from.blob, plan->text,
                             pull_commit_message(desk->cx->arena, &desk->errand->dossier.change,
                                                 purpose) };
    enum outcome outcome = OUTCOME_DONE;

    if (!pull->our_sha)
        outcome = git_branch(desk->cx, desk->site, pull->branch, pull->base_sha);
    if (outcome != OUTCOME_DONE)
        return outcome;
    outcome = git_write(desk->cx, desk->site, &edit, landed);
    if (outcome == OUTCOME_REFUSED || outcome == OUTCOME_MISSING)
        return explain_refusal(desk, plan, landed);
    if (outcome == OUTCOME_DONE && plan->text && string_equal(landed->blob, plan->from.blob))
        return errand_refuse(desk->errand, "%s accepted the commit, but %s did not change.",
                             desk->errand->destination->label, plan->path);
    return outcome;
}

enum outcome commit_send(struct desk *desk, const struct commit_plan *plan)
{
    struct git_commit landed;
    enum outcome outcome = make_commit(desk, plan, &landed);
    struct error error;

    if (outcome == OUTCOME_DONE)
        return desk_transact(desk, record_landing, &landed);
    /* A commit is not on the site, so even one that may have landed can be given up on. */
    if (outcome == OUTCOME_UNKNOWN)
        return OUTCOME_RETRY;
    error = error_take(desk->cx);
    if (desk_transact(desk, drop_intent, NULL) != OUTCOME_DONE)
        return OUTCOME_RETRY;
    desk->cx->error = error;
    return outcome;
}

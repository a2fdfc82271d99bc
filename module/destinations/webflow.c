/* Calling Webflow, and writing through it. The site is never published from here: that would take
 * everyone's staged work along, and the API cannot tell whether there is any. */
#include "destinations/webflow.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "base/strings.h"

#include <strings.h>

enum {
    LONGEST_DETAILS = 300
};

/* Webflow counts a key's calls by the minute, and says how many are left. */
static void keep_pace(struct ctx *cx, const struct site *site, const struct http_response *response)
{
    const char *header = http_header(cx->arena, response, "X-RateLimit-Remaining");
    int64_t remaining;

    if (header && string_to_integer(header, &remaining) && remaining < CALLS_IN_A_STEP)
        site_rest(site, MINUTE);
}

/* Refuses with the sentence, and Webflow's list of reasons unless that repeats the token. */
static enum outcome refuse_with_details(struct ctx *cx, const struct site *site,
                                        const char *sentence, const struct json *details)
{
    const char *said = json_source(cx->arena, details);

    if (strstr(said, site->secret))
        return service_say(cx, OUTCOME_REFUSED, "%s", sentence);
    return service_say(cx, OUTCOME_REFUSED, "%s Details: %s", sentence,
                       utf8_excerpt(cx->arena, said, LONGEST_DETAILS));
}

enum outcome webflow_call(struct ctx *cx, const struct site *site, const char *method,
                          const char *path, const char *body, struct json **answer)
{
    struct http_request request = {
        .method = method,
        .url = arena_format(cx->arena, "%s/%s",
                            service_api(cx->arena, site, "https://api.webflow.com", "/v2"), path),
        .body = body,
        .secret = site->secret
    };
    struct service_answer got;
    enum outcome outcome = service_call(cx, site, request, &got);
    const struct json *details = json_member(got.json, "details");

    *answer = got.json;
    keep_pace(cx, site, &got.response);
    if (outcome == OUTCOME_REFUSED && json_count(details) > 0)
        return refuse_with_details(cx, site, cx->error.message, details);
    return outcome;
}

enum outcome webflow_get(struct ctx *cx, const struct site *site, const char *path,
                         struct json **object)
{
    enum outcome outcome = webflow_call(cx, site, "GET", path, NULL, object);

    if (outcome == OUTCOME_DONE && !json_text(*object, "id"))
        return service_unexpected(cx, site, OUTCOME_RETRY);
    return outcome;
}

/* Once Webflow has said 2xx, it may have saved. */
static enum outcome read_back(struct ctx *cx, const struct site *site, const char *ref,
                              struct page *stored)
{
    return webflow_reread(cx, site, ref, stored) == OUTCOME_DONE ? OUTCOME_DONE : OUTCOME_UNKNOWN;
}

static bool is_item(const struct json *json)
{
    return json_text(json, "id") && json_kind(json_member(json, "fieldData")) == JSON_OBJECT;
}

/* Both values are sent, since Webflow does not say whether one alone erases the other. */
static enum outcome write_seo(struct ctx *cx, const struct site *site, const struct page *page,
                              const char *name, const char *value, struct page *stored)
{
    static const char *const names[] = { "seo_title", "seo_description" };
    struct buffer body = { .arena = cx->arena };
    struct json *answer;
    enum outcome outcome;

    put_object(&body, NULL);
    put_object(&body, "seo");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bool is_written = string_equal(names[i], name);
        const char *sent = is_written ? value : page_field(page, names[i])->value;

        if (is_written || *sent)
            put_text(&body, names[i] + strlen("seo_"), sent);
    }
    end_object(&body);
    end_object(&body);
    outcome = webflow_call(cx, site, "PUT", page->ref, buffer_text(&body), &answer);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!json_text(answer, "id"))
        return service_unexpected(cx, site, OUTCOME_UNKNOWN);
    *stored = page_with(cx->arena, page, name,
                        json_text(json_member(answer, "seo"), name + strlen("seo_")));
    stored->is_staged = true;
    return OUTCOME_DONE;
}

/* As JSON, with one spelling for a field that is empty. */
static const char *held(struct arena *arena, const struct json *item, const char *slug)
{
    const struct json *value = json_member(json_member(item, "fieldData"), slug);

    return value ? json_source(arena, value) : "\"\"";
}

/* A staged value that equals what we are about to write is nobody's loss. */
static bool has_staged_work(struct arena *arena, const struct webflow_item *item,
                            const char *written_slug, const char *value)
{
    const struct json *copies[] = { item->staged, item->live };
    const struct json *staged = json_member(item->staged, "fieldData");

    if (json_is_true(json_member(item->staged, "isDraft")) ||
        json_is_true(json_member(item->staged, "isArchived")))
        return true;
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        for (const char *const *slug = json_names(arena, json_member(copies[i], "fieldData"));
             *slug; slug++)
            if (!string_equal(held(arena, item->staged, *slug), held(arena, item->live, *slug)) &&
                !(string_equal(*slug, written_slug) &&
                  string_equal(json_text(staged, *slug), value)))
                return true;
    return false;
}

static enum outcome leave_staged_work(struct ctx *cx, const struct page *page)
{
    return service_say(cx, OUTCOME_REFUSED,
                       "Someone has unpublished edits to %s in Webflow, so nothing was written. "
                       "Publish or discard them there, then try again.",
                       page->url);
}

static enum outcome write_field(struct ctx *cx, const struct site *site, const struct page *page,
                                const char *name, const char *value, struct page *stored)
{
    const struct webflow_item *item = page->native;
    const struct page_field *field = page_field(page, name);
    const char *slug = field->alias ? field->alias : field->name;
    struct buffer body = { .arena = cx->arena };
    struct webflow_item *saved = arena_alloc(cx->arena, 1, sizeof *saved);
    struct json *answer;
    enum outcome outcome;

    if (!item)
        return write_seo(cx, site, page, field->name, value, stored);
    if (item->live && has_staged_work(cx->arena, item, slug, value))
        return leave_staged_work(cx, page);
    put_object(&body, NULL);
    put_object(&body, "fieldData");
    put_name(&body, slug);
    put_text(&body, NULL, *value ? value : NULL);
    end_object(&body);
    end_object(&body);
    outcome = webflow_call(cx, site, "PATCH",
                           arena_format(cx->arena, "%s%s", page->ref, item->live ? "/live" : ""),
                           buffer_text(&body), &answer);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!is_item(answer))
        return service_unexpected(cx, site, OUTCOME_UNKNOWN);
    *saved = (struct webflow_item){ item->collection, answer, item->live ? answer : NULL };
    webflow_item_page(cx->arena, site, saved, stored);
    return OUTCOME_DONE;
}

static const char *objection(struct arena *arena, const struct proposed_value *proposed)
{
    (void)arena;
    return proposed->format == FORMAT_HTML && strcasestr(proposed->value, "<pre")
               ? "Webflow's API empties code blocks. Write the draft without one."
               : NULL;
}

static enum outcome create(struct ctx *cx, const struct site *site, const struct article *article,
                           struct page *stored)
{
    struct buffer body = { .arena = cx->arena };
    struct json *collection;
    struct json *answer;
    const char *slug;
    enum outcome outcome = webflow_place(cx, site, article->url, &collection, &slug);

    if (outcome != OUTCOME_DONE)
        return outcome;
    put_object(&body, NULL);
    put_boolean(&body, "isDraft", true);
    put_object(&body, "fieldData");
    put_text(&body, "name", article->title);
    put_text(&body, "slug", slug);
    put_name(&body, webflow_body_slug(collection));
    put_text(&body, NULL, article->body);
    end_object(&body);
    end_object(&body);
    outcome =
        webflow_call(cx, site, "POST",
                     arena_format(cx->arena, "collections/%s/items", json_text(collection, "id")),
                     buffer_text(&body), &answer);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!is_item(answer) || webflow_load_item(cx, site, collection, answer, stored) != OUTCOME_DONE)
        return service_unexpected(cx, site, OUTCOME_UNKNOWN);
    return OUTCOME_DONE;
}

static enum outcome publish(struct ctx *cx, const struct site *site, const struct page *page,
                            struct page *stored)
{
    const char *id = strrchr(page->ref, '/') + 1;
    struct buffer body = { .arena = cx->arena };
    const struct json *errors;
    struct json *answer;
    enum outcome outcome;

    put_object(&body, NULL);
    put_array(&body, "itemIds");
    put_text(&body, NULL, id);
    end_array(&body);
    end_object(&body);
    outcome = webflow_call(cx, site, "POST",
                           arena_format(cx->arena, "%.*spublish", (int)(id - page->ref), page->ref),
                           buffer_text(&body), &answer);
    if (outcome != OUTCOME_DONE)
        return outcome;
    errors = json_member(answer, "errors");
    if (json_count(errors) > 0 && json_count(json_member(answer, "publishedItemIds")) == 0)
        return refuse_with_details(cx, site, "Webflow did not publish the article.", errors);
    return read_back(cx, site, page->ref, stored);
}

/* DELETE without "/live" would delete the item. isDraft alone would leave it online. */
static enum outcome withdraw(struct ctx *cx, const struct site *site, const struct page *page,
                             struct page *stored)
{
    const struct webflow_item *item = page->native;
    struct json *answer;
    enum outcome outcome;

    if (item->live && has_staged_work(cx->arena, item, NULL, NULL))
        return leave_staged_work(cx, page);
    if (item->live)
        outcome = webflow_call(cx, site, "DELETE", arena_format(cx->arena, "%s/live", page->ref),
                               NULL, &answer);
    else
        outcome = webflow_call(cx, site, "PATCH", page->ref, "{\"isDraft\":true}", &answer);
    return outcome == OUTCOME_DONE ? read_back(cx, site, page->ref, stored) : outcome;
}

const struct destination webflow_destination = {
    .label = "Webflow",
    .knows_urls = true,
    .article_format = FORMAT_HTML,
    .check = webflow_check,
    .find = webflow_find,
    .reread = webflow_reread,
    .search = webflow_search,
    .objection = objection,
    .write = write_field,
    .find_rival = webflow_find_rival,
    .create = create,
    .publish = publish,
    .withdraw = withdraw,
};

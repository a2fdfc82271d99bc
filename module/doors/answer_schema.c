#include "doors/answers.h"

#include "base/json_writer.h"
#include "base/strings.h"
#include "doors/schema.h"

static const struct {
    const char *name;
    const char *schema;
} plain_types[] = {
    { "text", "{\"type\":\"string\"}" },
    { "int", "{\"type\":\"integer\"}" },
    { "number", "{\"type\":\"number\"}" },
    { "bool", "{\"type\":\"boolean\"}" },
    { "time", "{\"type\":\"string\",\"format\":\"date-time\"}" },
    { "null", "{\"type\":\"null\"}" },
    { "any", "{}" },
};

static void put_object_keywords(struct buffer *out, const char *members);

static void put_keywords(struct buffer *out, char *type)
{
    char *suffix = type + strlen(type);

    while (suffix > type && *suffix != '[' && *suffix != '{')
        suffix--;
    if (strchr(type, '|')) {
        put_array(out, "anyOf");
        while (type)
            schema_of_type(out, NULL, strsep(&type, "|"));
        end_array(out);
    } else if (suffix == type) {
        put_text(out, "$ref", arena_format(out->arena, "#/components/schemas/%s", type));
    } else if (string_equal(suffix, "[paged]")) {
        *suffix = '\0';
        put_object_keywords(out, arena_format(out->arena, "data:%s[] next_cursor:text|null", type));
    } else {
        bool is_list = *suffix == '[';

        *suffix = '\0';
        put_text(out, "type", is_list ? "array" : "object");
        schema_of_type(out, is_list ? "items" : "additionalProperties", type);
    }
}

void schema_of_type(struct buffer *out, const char *name, const char *type)
{
    for (size_t i = 0; i < COUNT_OF(plain_types); i++)
        if (string_equal(type, plain_types[i].name)) {
            put_json(out, name, plain_types[i].schema);
            return;
        }
    put_object(out, name);
    put_keywords(out, arena_copy(out->arena, type));
    end_object(out);
}

static void put_properties(struct buffer *out, struct buffer *required, const char *members)
{
    for (char *rest = arena_copy(out->arena, members); rest;) {
        char *type = strsep(&rest, " ");
        char *name = strsep(&type, ":");
        char *optional = strchr(name, '?');

        if (*name == '+') {
            for (const struct shape *shape = shapes; shape->name; shape++)
                if (string_equal(shape->name, name + 1))
                    put_properties(out, required, shape->members);
            continue;
        }
        if (optional)
            *optional = '\0';
        else
            put_text(required, NULL, name);
        schema_of_type(out, name, type ? type : "text");
    }
}

/* Further members are allowed, so that adding one breaks no client. */
static void put_object_keywords(struct buffer *out, const char *members)
{
    struct buffer required = { .arena = out->arena };

    put_text(out, "type", "object");
    put_object(out, "properties");
    put_properties(out, &required, members);
    end_object(out);
    put_json(out, "required", arena_format(out->arena, "[%s]", buffer_text(&required)));
}

void schema_of_shape(struct buffer *out, const struct shape *shape)
{
    put_object(out, shape->name);
    put_text(out, "title", shape->name);
    put_text(out, "description", shape->description);
    if (shape->choices)
        schema_choices(out, shape->choices);
    else
        put_object_keywords(out, shape->members);
    end_object(out);
}

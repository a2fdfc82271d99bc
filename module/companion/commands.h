/* The companion's commands, as one table from which parsing and help both come. */
#ifndef SLIPWAY_COMPANION_COMMANDS_H
#define SLIPWAY_COMPANION_COMMANDS_H

#include "base/json.h"

enum {
    MOST_PARAMETERS = 6
};

struct parameter {
    const char *option;      /* such as "--role"; NULL for the command's bare argument */
    const char *placeholder; /* such as "ROLE" */
    const char *field;       /* its name in the input */
    const char *description;
    bool optional;
    bool repeats; /* and is then a list in the input */
};

struct command {
    const char *noun;
    const char *verb; /* NULL for a command of one word */
    const char *summary;
    bool (*run)(struct ctx *cx, struct json *input);
    struct parameter parameters[MOST_PARAMETERS + 1]; /* ended by one with no field */
    const char *details;                              /* more for its own --help, or NULL */
    bool any_schema;                                  /* it runs whatever state the tables are in */
};

/* Ended by one with no noun. */
extern const struct command commands[];

#endif

/* From a command line to a command and its input. */
#ifndef SLIPWAY_COMPANION_ARGUMENTS_H
#define SLIPWAY_COMPANION_ARGUMENTS_H

#include "companion/commands.h"

/* Takes the command's words off the front of `*words`. NULL if they name none. */
const struct command *arguments_find_command(char ***words);

/* Reads the remaining words into an object, by the command's parameters. */
bool arguments_read(struct ctx *cx, const struct command *command, char **words,
                    struct json **input);

/* Such as "slipway person reset EMAIL". */
const char *arguments_usage(struct arena *arena, const struct command *command);
/* Such as "--role ROLE". */
const char *arguments_spelling(struct arena *arena, const struct parameter *parameter);

#endif

/* slipway: the companion, for the operator and the timer. */
#include "base/clock.h"
#include "base/config.h"
#include "base/db.h"
#include "base/log.h"
#include "base/strings.h"
#include "companion/arguments.h"
#include "store/schema.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_REFUSED = 1,
    EXIT_USAGE = 2,
    EXIT_SETTINGS = 3,
    EXIT_UNAVAILABLE = 4,
};

/* With a `noun`, only the commands that begin with it. Says how many it printed. */
static int print_commands(struct arena *arena, FILE *to, const char *noun)
{
    int count = 0;

    for (const struct command *command = commands; command->noun; command++)
        if (!noun || string_equal(noun, command->noun)) {
            (void)fprintf(to, "  %s\n      %s\n", arguments_usage(arena, command),
                          command->summary);
            count++;
        }
    return count;
}

static void print_help(struct arena *arena, FILE *to)
{
    (void)fputs("Usage: slipway COMMAND [--help]\n"
                "       slipway --version\n\n",
                to);
    print_commands(arena, to, NULL);
    (void)fputs(
        "\nSettings are read from the file that SLIPWAY_CONFIG names, or else from\n" SYSCONFDIR
        "/slipway/slipway.conf.\n\n"
        "Exit status: 0 done, 1 refused, 2 wrong usage or input, 3 wrong settings,\n"
        "4 the database is down or needs `slipway migrate`.\n",
        to);
}

static void print_command_help(struct arena *arena, const struct command *command)
{
    printf("Usage: %s\n\n%s\n", arguments_usage(arena, command), command->summary);
    if (command->details)
        puts(command->details);
    if (command->parameters[0].field)
        putchar('\n');
    for (const struct parameter *parameter = command->parameters; parameter->field; parameter++)
        printf("  %-18s %s\n", arguments_spelling(arena, parameter), parameter->description);
}

static bool asks_for_help(char **words)
{
    for (; *words && !string_equal(*words, "--"); words++)
        if (string_equal(*words, "--help") || string_equal(*words, "-h"))
            return true;
    return false;
}

static int answer_without_command(struct arena *arena, char **words)
{
    if (string_equal(words[0], "--version"))
        return puts("slipway " PACKAGE_VERSION) < 0;
    if (string_equal(words[0], "help") || asks_for_help(words)) {
        print_help(arena, stdout);
        return EXIT_SUCCESS;
    }
    if (!words[0]) {
        print_help(arena, stderr);
        return EXIT_USAGE;
    }
    log_line("slipway: \"%s%s%s\" is not a command. See slipway --help.", words[0],
             words[1] ? " " : "", words[1] ? words[1] : "");
    print_commands(arena, stderr, words[0]);
    return EXIT_USAGE;
}

static int report(struct ctx *cx, int status)
{
    log_line("slipway: %s", cx->error.message);
    return status;
}

static int status_of(enum error_code code)
{
    if (code == E_INVALID || code == E_TOO_LARGE)
        return EXIT_USAGE;
    return code == E_UNAVAILABLE || code == E_RERUN ? EXIT_UNAVAILABLE : EXIT_REFUSED;
}

/* In an arena apart from the settings', which the command is free to reset. */
static int run_command(const struct command *command, const struct config *config, int64_t now,
                       struct json *input)
{
    struct ctx cx = { arena_open(), db_open(config), config, now };
    bool done = (command->any_schema || store_schema_check(&cx)) && command->run(&cx, input);
    int status = done ? EXIT_SUCCESS : report(&cx, status_of(cx.error.code));

    db_close(cx.db);
    arena_close(cx.arena);
    return status;
}

static int run(struct ctx *cx, struct config *config, const char *program, char **words)
{
    const struct command *command = arguments_find_command(&words);
    struct json *input;

    if (!command)
        return answer_without_command(cx->arena, words);
    if (asks_for_help(words)) {
        print_command_help(cx->arena, command);
        return EXIT_SUCCESS;
    }
    if (!arguments_read(cx, command, words, &input)) {
        log_line("slipway: %s", cx->error.message);
        log_line("Usage: %s", arguments_usage(cx->arena, command));
        return EXIT_USAGE;
    }
    if (!config_load(cx, program, config) || !clock_read(cx))
        return report(cx, EXIT_SETTINGS);
    return run_command(command, config, cx->now, input);
}

int main(int count, char **arguments)
{
    struct config config = { 0 };
    struct ctx cx = { .config = &config };
    int status;

    if (count < 1)
        return EXIT_USAGE;
    (void)signal(SIGPIPE, SIG_IGN);
    crypto_start();
    cx.arena = arena_open();
    status = run(&cx, &config, arguments[0], arguments + 1);
    arena_close(cx.arena);
    return status;
}

/* slipway.fcgi: works out how it was started, and serves accordingly. */
#include "base/config.h"
#include "base/crypto.h"
#include "base/log.h"
#include "base/strings.h"
#include "responder/listener.h"
#include "responder/pool.h"
#include "responder/worker.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The companion's codes for the same things. */
enum {
    EXIT_USAGE = 2,
    EXIT_SETTINGS = 3,
};

static const char help[] =
    "Usage: slipway.fcgi [--check | --help | --version]\n"
    "\n"
    "Answers Slipway's requests for a web server. Started by hand or by systemd, it\n"
    "runs a pool of FastCGI workers in the foreground until SIGTERM. Started by\n"
    "mod_fcgid or spawn-fcgi it is one worker, and it also works as plain CGI.\n"
    "SIGHUP reloads the pool without dropping a request. --check only reads the\n"
    "settings, and says what is wrong with them.\n"
    "\n"
    "Settings are read from the file that SLIPWAY_CONFIG names, or else from\n" SYSCONFDIR
    "/slipway/slipway.conf.\n";

static int answer_argument(const char *argument)
{
    if (string_equal(argument, "--version"))
        return puts("slipway.fcgi " PACKAGE_VERSION) < 0;
    if (string_equal(argument, "--help") || string_equal(argument, "-h"))
        return fputs(help, stdout) < 0;
    log_line("slipway.fcgi: there is no option %s. See slipway.fcgi --help.", argument);
    return EXIT_USAGE;
}

static int report(struct ctx *cx, int status)
{
    log_line("slipway.fcgi: %s", error_take(cx).message);
    return status;
}

/* The visitor learns only where to look: the reason names files on the server. */
static int refuse_cgi(struct ctx *cx)
{
    int status = report(cx, EXIT_SETTINGS);

    error_record(cx, E_UNAVAILABLE, NULL,
                 "Slipway's settings are wrong. The web server's error log says how.");
    worker_serve_cgi(cx);
    return status;
}

static int run(struct ctx *cx, struct config *config, char **arguments)
{
    bool is_single_worker = listener_is_standard_input();
    bool is_cgi = !is_single_worker && (getenv("GATEWAY_INTERFACE") || getenv("REQUEST_METHOD"));
    bool only_check = !is_cgi && string_equal(arguments[1], "--check");

    /* CGI turns a query into arguments, so there they are the visitor's. */
    if (!is_cgi && !only_check && arguments[1])
        return answer_argument(arguments[1]);
    if (!config_load(cx, arguments[0], config))
        return is_cgi ? refuse_cgi(cx) : report(cx, EXIT_SETTINGS);
    if (only_check)
        return EXIT_SUCCESS;
    if (is_cgi) {
        worker_serve_cgi(cx);
        return EXIT_SUCCESS;
    }
    /* Recycling is left to whoever started it: spawn-fcgi would start no other. */
    if (is_single_worker)
        return worker_serve_fastcgi(config, STDIN_FILENO, INT64_MAX);
    return pool_run(cx, arguments[0]) ? EXIT_SUCCESS : report(cx, EXIT_FAILURE);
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
    status = run(&cx, &config, arguments);
    arena_close(cx.arena);
    return status;
}

#include "responder/listener.h"

#include "base/config.h"
#include "base/strings.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define KEPT_VARIABLE "LISTEN_KEPT_FD"

enum {
    SYSTEMD_FIRST_DESCRIPTOR = 3
};

static bool is_listening(int descriptor)
{
    int listening = 0;
    socklen_t size = sizeof listening;

    return getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listening, &size) == 0 && listening;
}

bool listener_is_standard_input(void)
{
    return is_listening(STDIN_FILENO);
}

static bool adopt_from_systemd(struct ctx *cx, struct listener *listener)
{
    *listener = (struct listener){ .descriptor = SYSTEMD_FIRST_DESCRIPTOR };
    if (!string_equal(getenv("LISTEN_FDS"), "1") || !is_listening(listener->descriptor))
        return fail(cx, E_UNAVAILABLE,
                    "The socket unit must have exactly one ListenStream, and Accept=no.");
    /* systemd may pass it non-blocking, and workers wait in accept. */
    fcntl(listener->descriptor, F_SETFL, fcntl(listener->descriptor, F_GETFL) & ~O_NONBLOCK);
    return true;
}

/* Removes the socket that a killed pool left behind, and nothing else. */
static bool clear_path(struct ctx *cx, const struct sockaddr_un *address)
{
    const char *path = address->sun_path;
    struct stat status;
    int probe;
    int problem;

    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return fail(cx, E_UNAVAILABLE, "LISTEN names %s, which exists and is not a socket.", path);
    probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    problem = connect(probe, (const struct sockaddr *)address, sizeof *address) == 0 ? 0 : errno;
    close(probe);
    if (problem == 0 || problem == EAGAIN)
        return fail(cx, E_UNAVAILABLE,
                    "Another program is already listening on %s. Stop it, or change LISTEN.", path);
    if (problem == ECONNREFUSED)
        problem = unlink(path) == 0 ? 0 : errno;
    return problem == 0 ||
           fail(cx, E_UNAVAILABLE, "Cannot replace %s (LISTEN): %s.", path, strerror(problem));
}

static bool make_own(struct ctx *cx, struct listener *listener)
{
    const char *path = cx->config->listen;
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    mode_t usual_mask;
    bool bound;

    if (strlen(path) >= sizeof address.sun_path)
        return fail(cx, E_INVALID, "LISTEN is too long: a socket's path has at most %zu bytes.",
                    sizeof address.sun_path - 1);
    memcpy(address.sun_path, path, strlen(path) + 1);
    if (!clear_path(cx, &address))
        return false;
    *listener = (struct listener){ socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), path };
    /* Through the mask, so that the socket is never open to more people than LISTEN_MODE says. */
    usual_mask = umask(~(mode_t)cx->config->listen_mode & ACCESSPERMS);
    bound = bind(listener->descriptor, (const struct sockaddr *)&address, sizeof address) == 0;
    umask(usual_mask);
    return (bound && listen(listener->descriptor, SOMAXCONN) == 0) ||
           fail(cx, E_UNAVAILABLE, "Cannot listen on %s (LISTEN): %s.", path, strerror(errno));
}

/* Its path is asked of the socket, since LISTEN may have changed. */
static bool adopt_kept(struct arena *arena, struct listener *listener)
{
    const char *kept = getenv(KEPT_VARIABLE);
    struct sockaddr_un address = { 0 };
    socklen_t size = sizeof address;
    int64_t descriptor;

    if (!kept || !string_to_integer(kept, &descriptor) ||
        getsockname((int)descriptor, (struct sockaddr *)&address, &size) != 0)
        return false;
    *listener = (struct listener){ (int)descriptor, arena_copy(arena, address.sun_path) };
    return true;
}

void listener_keep(struct arena *arena, const struct listener *listener)
{
    fcntl(listener->descriptor, F_SETFD, 0);
    if (listener->own_path)
        setenv(KEPT_VARIABLE, arena_format(arena, "%d", listener->descriptor), true);
}

bool listener_open(struct ctx *cx, struct listener *listener)
{
    if (string_equal(getenv("LISTEN_PID"), arena_format(cx->arena, "%ld", (long)getpid())))
        return adopt_from_systemd(cx, listener);
    return adopt_kept(cx->arena, listener) || make_own(cx, listener);
}

bool listener_has_queue(const struct listener *listener)
{
    return poll(&(struct pollfd){ listener->descriptor, POLLIN }, 1, 0) > 0;
}

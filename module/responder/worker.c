#include "responder/worker.h"

#include "base/db.h"
#include "base/log.h"
#include "responder/serve.h"

#include <errno.h>
#include <fcgiapp.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    /* Past either, a request may have left the heap much larger than an idle worker needs. The
     * parsers' trees, which the arena does not count, are many times the size of their text. */
    HEAVY_ARENA = 256 * 1024,
    HEAVY_BODY = 8 * 1024,
    OWN_MAPPING_FROM = 256 * 1024,
    KEPT_HEAP_TOP = 512 * 1024,
};

static volatile sig_atomic_t stopping;
static int listening_descriptor;
static int useless_descriptor;

/* A flag alone would miss a signal that comes just before accept, and interrupting system calls
 * would break the request in hand. So calls restart, and accept finds its socket gone. */
static void stop_accepting(int signal_number)
{
    int saved = errno;

    (void)signal_number;
    stopping = true;
    dup2(useless_descriptor, listening_descriptor);
    errno = saved;
}

/* After FCGX_Init, which installs handlers of its own. Apache's mod_fastcgi stops with SIGUSR1. */
static void handle_signals(int listener)
{
    struct sigaction action = { .sa_handler = stop_accepting, .sa_flags = SA_RESTART };
    sigset_t none;

    listening_descriptor = listener;
    useless_descriptor = open("/", O_RDONLY | O_CLOEXEC);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Left alone, glibc raises both thresholds to the largest block freed so far, and keeps that much.
 */
static void fix_heap_thresholds(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_FROM);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_TOP);
#endif
}

static void release_memory(struct arena *arena, struct db *db, size_t body_length)
{
    bool was_heavy = arena_reset(arena) > HEAVY_ARENA || body_length > HEAVY_BODY;

    if (db_is_bloated(db)) {
        db_disconnect(db);
        was_heavy = true;
    }
    if (!was_heavy)
        return;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static size_t fastcgi_read(void *stream, char *bytes, size_t length)
{
    return (size_t)FCGX_GetStr(bytes, (int)length, ((FCGX_Request *)stream)->in);
}

static void fastcgi_write(void *stream, const char *bytes, size_t length)
{
    FCGX_PutStr(bytes, (int)length, ((FCGX_Request *)stream)->out);
}

static void fastcgi_finish(void *stream, bool body_was_read)
{
    FCGX_Request *request = stream;

    /* Unless detached, libfcgi waits for the web server to hang up first. Only unread input, which
     * would reset the connection, makes that necessary. */
    if (body_was_read && FCGX_GetChar(request->in) == EOF)
        FCGX_Detach(request);
    FCGX_Finish_r(request);
    /* Even when asked to keep it: a worker that waits on an idle connection serves nobody. */
    FCGX_Free(request, true);
}

/* libfcgi's own accept hangs up on a new connection if a signal comes before its first byte. So it
 * has no socket to listen on, and is handed each connection as one that it had kept. */
static bool read_request(FCGX_Request *request, int connection)
{
    FCGX_InitRequest(request, -1, 0);
    request->ipcFd = connection;
    request->keepConnection = true;
    return FCGX_Accept_r(request) == 0;
}

int worker_serve_fastcgi(const struct config *config, int listener, int64_t most_requests)
{
    struct arena *arena = arena_open();
    struct db *db = db_open(config);
    int problem = FCGX_Init();

    handle_signals(listener);
    fix_heap_thresholds();
    for (int64_t served = 0; problem == 0 && !stopping && served < most_requests;) {
        struct ctx cx = { .arena = arena, .db = db, .config = config };
        int connection = accept(listener, NULL, NULL);
        FCGX_Request request;

        if (connection < 0) {
            problem = errno == EINTR || errno == ECONNABORTED ? 0 : errno;
        } else if (read_request(&request, connection)) {
            struct transport transport = { request.envp, &request, fastcgi_read, fastcgi_write,
                                           fastcgi_finish };

            release_memory(arena, db, serve_request(&cx, &transport));
            served++;
        }
    }
    db_close(db);
    arena_close(arena);
    if (problem == 0 || stopping)
        return EXIT_SUCCESS;
    log_line("slipway.fcgi: cannot accept requests: %s", strerror(abs(problem)));
    return EXIT_FAILURE;
}

static size_t cgi_read(void *stream, char *bytes, size_t length)
{
    (void)stream;
    return fread(bytes, 1, length, stdin);
}

static void cgi_write(void *stream, const char *bytes, size_t length)
{
    (void)fwrite(bytes, 1, length, stream);
}

static void cgi_finish(void *stream, bool body_was_read)
{
    (void)body_was_read;
    (void)fflush(stream);
}

void worker_serve_cgi(struct ctx *cx)
{
    cx->db = db_open(cx->config);
    serve_request(cx, &(struct transport){ environ, stdout, cgi_read, cgi_write, cgi_finish });
    db_close(cx->db);
}

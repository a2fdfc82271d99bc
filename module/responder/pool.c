#include "responder/pool.h"

#include "base/clock.h"
#include "base/config.h"
#include "base/log.h"
#include "responder/listener.h"
#include "responder/worker.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    /* A worker that keeps failing is started no more often than this. */
    RESTART_INTERVAL_US = 250 * 1000,
    POLL_INTERVAL_NS = 20 * 1000 * 1000,
    GRACE_US = 60 * 1000 * 1000,
};

struct slot {
    pid_t worker; /* 0 while it is empty */
    int64_t not_before;
};

struct pool {
    const struct config *config;
    struct listener listener;
    sigset_t signals; /* blocked, and taken one at a time */
    struct slot *slots;
    int64_t running;
    bool has_children; /* workers from before a reload count too */
};

static _Noreturn void become_worker(const struct pool *pool, pid_t master)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    if (getppid() != master)
        exit(EXIT_SUCCESS);
    exit(worker_serve_fastcgi(pool->config, pool->listener.descriptor,
                              pool->config->worker_requests));
}

static void fill_slots(struct pool *pool)
{
    pid_t master = getpid();
    int64_t now = clock_elapsed_us();

    for (struct slot *slot = pool->slots; slot < pool->slots + pool->config->workers; slot++) {
        pid_t worker;

        if (slot->worker != 0 || now < slot->not_before)
            continue;
        slot->not_before = now + RESTART_INTERVAL_US;
        worker = fork();
        if (worker == 0)
            become_worker(pool, master);
        if (worker < 0) {
            log_line("slipway.fcgi: cannot start a worker: %s", strerror(errno));
            continue;
        }
        slot->worker = worker;
        pool->running++;
        pool->has_children = true;
    }
}

static void note_end(struct pool *pool, pid_t worker, int status)
{
    if (WIFSIGNALED(status))
        log_line("slipway.fcgi: worker %ld was ended by signal %d", (long)worker, WTERMSIG(status));
    else if (WEXITSTATUS(status) != EXIT_SUCCESS)
        log_line("slipway.fcgi: worker %ld ended with status %d", (long)worker,
                 WEXITSTATUS(status));
    for (struct slot *slot = pool->slots; slot < pool->slots + pool->config->workers; slot++) {
        if (slot->worker != worker)
            continue;
        if (status == 0)
            slot->not_before = 0;
        slot->worker = 0;
        pool->running--;
    }
}

/* Waits for a signal, or only `briefly`, and returns it. */
static int await_signal(struct pool *pool, bool briefly)
{
    int received =
        briefly ? sigtimedwait(&pool->signals, NULL, &(struct timespec){ 0, POLL_INTERVAL_NS })
                : sigwaitinfo(&pool->signals, NULL);
    pid_t ended;
    int status;

    while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
        note_end(pool, ended, status);
    pool->has_children = ended == 0;
    return received;
}

static void signal_workers(const struct pool *pool, int signal_number)
{
    for (int64_t i = 0; i < pool->config->workers; i++)
        if (pool->slots[i].worker != 0)
            kill(pool->slots[i].worker, signal_number);
}

/* Asked of the program that is about to run, which may be a newer one. */
static bool passes_check(char *program)
{
    char option[] = "--check";
    pid_t checker;
    int status;

    return posix_spawnp(&checker, program, NULL, NULL, (char *[]){ program, option, NULL },
                        environ) == 0 &&
           waitpid(checker, &status, 0) == checker && status == 0;
}

/* The socket stays open throughout, so new connections wait in its queue. The old workers finish
 * their requests as children of the new master, which has the same process id. */
static void reload(struct arena *arena, const struct pool *pool, char *program)
{
    if (passes_check(program)) {
        signal_workers(pool, SIGTERM);
        listener_keep(arena, &pool->listener);
        execvp(program, (char *[]){ program, NULL });
    }
    log_line("slipway.fcgi: not reloaded, because %s did not start. The pool goes on as it was.",
             program);
}

static void stop(struct pool *pool)
{
    int64_t deadline = clock_elapsed_us() + GRACE_US;

    /* systemd keeps its socket's queue for the next pool. Ours would be lost, so it is served. */
    if (pool->listener.own_path) {
        unlink(pool->listener.own_path);
        while (listener_has_queue(&pool->listener) && clock_elapsed_us() < deadline) {
            fill_slots(pool);
            await_signal(pool, true);
        }
    }
    signal_workers(pool, SIGTERM);
    while (pool->has_children && clock_elapsed_us() < deadline)
        await_signal(pool, true);
    signal_workers(pool, SIGKILL);
    while (pool->running > 0)
        await_signal(pool, true);
    close(pool->listener.descriptor);
}

bool pool_run(struct ctx *cx, char *program)
{
    struct pool pool = {
        .config = cx->config,
        .slots = arena_alloc(cx->arena, (size_t)cx->config->workers, sizeof(struct slot)),
    };
    int received = 0;

    (void)signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, none would come */
    sigemptyset(&pool.signals);
    sigaddset(&pool.signals, SIGTERM);
    sigaddset(&pool.signals, SIGINT);
    sigaddset(&pool.signals, SIGHUP);
    sigaddset(&pool.signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &pool.signals, NULL);
    (void)raise(SIGCHLD); /* for workers that ended during a reload */
    if (!listener_open(cx, &pool.listener))
        return false;
    log_line("slipway.fcgi: version " PACKAGE_VERSION ", %lld workers on %s",
             (long long)cx->config->workers,
             pool.listener.own_path ? pool.listener.own_path : "systemd's socket");
    while (received != SIGTERM && received != SIGINT) {
        if (received == SIGHUP)
            reload(cx->arena, &pool, program);
        fill_slots(&pool);
        received = await_signal(&pool, pool.running < cx->config->workers);
    }
    stop(&pool);
    log_line("slipway.fcgi: stopped");
    return true;
}

#include "responder/pool.h"

#include "base/clock.h"
#include "base/config.h"
#include "base/log.h"
#include "responder/listener.h"
#include "responder/worker.h"

#include <errno.h>
#include <signal.h>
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
    }
}

static void reap_workers(struct pool *pool)
{
    for (struct slot *slot = pool->slots; slot < pool->slots + pool->config->workers; slot++) {
        int status;

        if (slot->worker == 0 || waitpid(slot->worker, &status, WNOHANG) <= 0)
            continue;
        if (WIFSIGNALED(status))
            log_line("slipway.fcgi: worker %ld was ended by signal %d", (long)slot->worker,
                     WTERMSIG(status));
        else if (WEXITSTATUS(status) != EXIT_SUCCESS)
            log_line("slipway.fcgi: worker %ld ended with status %d", (long)slot->worker,
                     WEXITSTATUS(status));
        else
            slot->not_before = 0;
        slot->worker = 0;
        pool->running--;
    }
}

/* Waits for a signal, or only `briefly`. True if it was one that asks the pool to stop. */
static bool await_signal(struct pool *pool, bool briefly)
{
    int received =
        briefly ? sigtimedwait(&pool->signals, NULL, &(struct timespec){ 0, POLL_INTERVAL_NS })
                : sigwaitinfo(&pool->signals, NULL);

    reap_workers(pool);
    return received == SIGTERM || received == SIGINT;
}

static void end_workers(struct pool *pool, int signal_number, int64_t deadline)
{
    for (int64_t i = 0; i < pool->config->workers; i++)
        if (pool->slots[i].worker != 0)
            kill(pool->slots[i].worker, signal_number);
    while (pool->running > 0 && clock_elapsed_us() < deadline)
        await_signal(pool, true);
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
    end_workers(pool, SIGTERM, deadline);
    end_workers(pool, SIGKILL, INT64_MAX);
    close(pool->listener.descriptor);
}

bool pool_run(struct ctx *cx)
{
    struct pool pool = {
        .config = cx->config,
        .slots = arena_alloc(cx->arena, (size_t)cx->config->workers, sizeof(struct slot)),
    };

    (void)signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, none would come */
    sigemptyset(&pool.signals);
    sigaddset(&pool.signals, SIGTERM);
    sigaddset(&pool.signals, SIGINT);
    sigaddset(&pool.signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &pool.signals, NULL);
    if (!listener_open(cx, &pool.listener))
        return false;
    log_line("slipway.fcgi: version " PACKAGE_VERSION ", %lld workers on %s",
             (long long)cx->config->workers,
             pool.listener.own_path ? pool.listener.own_path : "systemd's socket");
    do
        fill_slots(&pool);
    while (!await_signal(&pool, pool.running < cx->config->workers));
    stop(&pool);
    log_line("slipway.fcgi: stopped");
    return true;
}

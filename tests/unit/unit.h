/* What every unit test includes: cmocka, and a context with a fresh arena for each test. */
#ifndef SLIPWAY_TESTS_UNIT_H
#define SLIPWAY_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's fail() would hide ours. Tests use fail_msg, which is built on it. */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#include "base/context.h"
#include "base/crypto.h"

static struct ctx unit_context;

static inline int unit_setup(void **state)
{
    crypto_start();
    unit_context = (struct ctx){ .arena = arena_open() };
    *state = &unit_context;
    return 0;
}

static inline int unit_teardown(void **state)
{
    (void)state;
    arena_close(unit_context.arena);
    return 0;
}

/* `*state` is the test's struct ctx. */
#define UNIT_TEST(test) cmocka_unit_test_setup_teardown(test, unit_setup, unit_teardown)

#endif

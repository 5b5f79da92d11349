/* cmocka, and the checks that the unit tests share. */
#ifndef RG_TESTING_H
#define RG_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "wheel/wheel.h"

#define TEST(name) static void name(void **unused __attribute__((unused)))

/* A NaN fails all three. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_range(actual, (expected) - (tolerance), (expected) + (tolerance), #actual, __FILE__,     \
                __LINE__)
#define assert_between(actual, low, high)                                                          \
    check_range(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_at_most(actual, high) assert_between(actual, -INFINITY, high)

/* For a call that takes `&err`: it succeeds, or fails with `words` in its message. */
#define assert_ok(call, err) check_outcome((call), &(err), NULL, __FILE__, __LINE__)
#define assert_fails(call, err, words) check_outcome((call), &(err), words, __FILE__, __LINE__)

void check_range(double actual, double low, double high, const char *what, const char *file,
                 int line);
void report_outcome(bool ok, const rg_error *err, const char *words, const char *file, int line);

/* A failed check leaves by longjmp(); inline, so that the analyser sees it too. */
static inline void check_outcome(bool ok, const rg_error *err, const char *words, const char *file,
                                 int line)
{
    report_outcome(ok, err, words, file, line);
    if (ok != !words)
        __builtin_trap();
}

/* A repeatable sequence, uniform from `low` to `high`. */
double uniform(uint64_t *seed, double low, double high);

/* From the catalogue, with the default switches, on the Moon. */
rg_soil soil_named(const char *name);
rg_law law_named(const char *soil, const char *wheel);

#endif

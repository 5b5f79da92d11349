#include "testing.h"

#include "fit/lsq.h"

#include <gsl/gsl_vector.h>

static rg_lsq_point descend(const rg_lsq *lsq, double x, double y)
{
    rg_lsq_point point = {{x, y}};
    rg_error err;
    assert_ok(rg_lsq_descend(lsq, 1e-12, &point, &err), err);
    return point;
}

/* Rosenbrock's valley, on the square from -2 to 2. */
static void valley(const void *unused, const double *x, double *residuals)
{
    (void)unused;
    double u = 4 * x[0] - 2, v = 4 * x[1] - 2;
    residuals[0] = 10 * (v - u * u);
    residuals[1] = 1 - u;
}

TEST(follows_a_curved_valley_from_a_corner)
{
    rg_lsq_point point = descend(&(rg_lsq){2, 2, valley}, 0, 1);
    assert_near(point.x[0], 0.75, 1e-6);
    assert_near(point.x[1], 0.75, 1e-6);
}

static void lean(const void *user, const double *x, double *residuals)
{
    residuals[0] = x[0] - *(const double *)user;
    residuals[1] = x[1] - x[0] / 2 - 0.25;
}

TEST(ends_exactly_on_the_bound_that_holds_it_back)
{
    rg_lsq_point above = descend(&(rg_lsq){2, 2, lean, &(double){1.5}}, 0.5, 0.5);
    assert_near(above.x[0], 1, 0);
    assert_near(above.x[1], 0.75, 1e-6);
    rg_lsq_point below = descend(&(rg_lsq){2, 2, lean, &(double){-0.01}}, 1, 0);
    assert_near(below.x[0], 0, 0);
    assert_near(below.cost, 1e-4, 1e-10);
}

static void ripples(const void *unused, const double *x, double *residuals)
{
    (void)unused;
    residuals[0] = sin(12 * (x[0] - 0.8));
    residuals[1] = x[0] - 0.8;
    residuals[2] = x[1] - 0.3;
}

TEST(search_leaves_the_local_minimum_that_a_descent_stays_in)
{
    const rg_lsq lsq = {2, 3, ripples};
    rg_lsq_point point = descend(&lsq, 0.02, 0.5);
    assert_between(point.cost, 0.5, 1);
    rg_error err;
    assert_ok(rg_lsq_search(&lsq, &point, &err), err);
    assert_near(point.x[0], 0.8, 1e-6);
}

static void sum_only(const void *unused, const double *x, double *residuals)
{
    (void)unused;
    residuals[0] = x[0] + x[1] - 0.8;
}

TEST(what_the_residuals_leave_open_stays_near_its_start)
{
    rg_lsq_point point = {{0.1, 0.6}};
    rg_error err;
    const rg_lsq lsq = {2, 1, sum_only};
    assert_ok(rg_lsq_search(&lsq, &point, &err) && rg_lsq_descend(&lsq, 1e-12, &point, &err), err);
    assert_near(point.x[0] + point.x[1], 0.8, 1e-9);
    assert_near(point.x[0], 0.15, 0.05);
}

static void no_numbers(const void *unused, const double *x, double *residuals)
{
    (void)unused;
    residuals[0] = residuals[1] = x[0] > 0.5 ? NAN : INFINITY;
}

TEST(gsl_never_aborts)
{
    rg_lsq_point point = descend(&(rg_lsq){2, 2, no_numbers}, 0.7, 0.5);
    assert_between(point.x[0], 0, 1);
    assert_null(gsl_vector_alloc_from_vector(&(gsl_vector){0}, 0, 1, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_a_curved_valley_from_a_corner),
        cmocka_unit_test(ends_exactly_on_the_bound_that_holds_it_back),
        cmocka_unit_test(search_leaves_the_local_minimum_that_a_descent_stays_in),
        cmocka_unit_test(what_the_residuals_leave_open_stays_near_its_start),
        cmocka_unit_test(gsl_never_aborts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

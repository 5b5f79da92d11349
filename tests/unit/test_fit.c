/* Synthetic tests of each kind, made from a known soil with known noise. */
#include "testing.h"

#include "base/units.h"
#include "fit/fit.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

enum { MOST_POINTS = 24 };

typedef struct {
    rg_test_point points[MOST_POINTS];
    size_t count;
    const char *parameters;                /* in which the truth differs from the start */
    bool by_default;                       /* else they are named */
    double noise[RG_MEASURE_COUNT];        /* in the measure's unit */
    double noise_shares[RG_MEASURE_COUNT]; /* of the reading */
} experiment;

static rg_test_point *add_point(experiment *e, rg_test_kind kind)
{
    e->points[e->count] = (rg_test_point){.kind = kind, .gravity_m_s2 = RG_EARTH_GRAVITY_M_S2};
    return &e->points[e->count++];
}

static experiment wheel_tests(void)
{
    experiment e = {
        .parameters = "n0,n1,friction,shear_modulus,drag",
        .noise = {[RG_MEASURE_PULL] = 2, [RG_MEASURE_TORQUE] = 0.2},
        .noise_shares = {[RG_MEASURE_SINKAGE] = 0.04},
    };
    for (int i = 0; i < 10; i++)
        add_point(&e, RG_TEST_WHEEL)->wheel = (rg_wheel_case){.wheel = {0.15, 0.15, 0.01},
                                                              .model = rg_wheel_model_default(),
                                                              .load_N = 100,
                                                              .slip = 0.07 * i};
    return e;
}

static experiment slope_tests(const rg_vehicle *vehicle)
{
    experiment e = {.parameters = "friction,shear_modulus", .noise = {[RG_MEASURE_SLIP] = 0.005}};
    for (int i = 0; i < 6; i++)
        add_point(&e, RG_TEST_SLOPE)->slope =
            (rg_slope_test){vehicle, rg_wheel_model_default(), .grade_rad = 3 * i * RG_DEGREE};
    return e;
}

static experiment plate_tests(void)
{
    experiment e = {.parameters = "kc,kphi,n0", .noise_shares = {[RG_MEASURE_PRESSURE] = 0.04}};
    for (int i = 1; i <= 10; i++) {
        add_point(&e, RG_TEST_PLATE)->plate = (rg_plate_test){0.025, 0.005 * i};
        add_point(&e, RG_TEST_PLATE)->plate = (rg_plate_test){0.075, 0.005 * i};
    }
    return e;
}

static experiment shear_tests(void)
{
    experiment e = {.parameters = "cohesion,friction,shear_modulus",
                    .noise = {[RG_MEASURE_SHEAR_STRESS] = 200}};
    for (int load = 1; load <= 3; load++)
        for (int i = 1; i <= 6; i++)
            add_point(&e, RG_TEST_SHEAR)->shear = (rg_shear_test){8000 * load - 5000, 0.006 * i};
    return e;
}

typedef struct {
    rg_fit_start start;
    rg_soil truth;
    rg_recipe recipe;
    rg_set parameters;
} question;

static question question_of(const experiment *e)
{
    const rg_soil other = {.cohesion_Pa = 1200,
                           .friction_rad = 33 * RG_DEGREE,
                           .kc_si = 6000,
                           .kphi_si = 8e5,
                           .n0 = 0.9,
                           .n1 = 0.55,
                           .shear_modulus_m = 0.011,
                           .drag = 0.06};
    question q = {{soil_named("GRC-1")}, soil_named("GRC-1"), rg_recipe_default()};
    rg_error err;
    assert_ok(rg_recipe_add_parameters(&q.recipe, e->parameters, &err), err);
    q.parameters = q.recipe.parameters;
    for (size_t i = 0; i < RG_SOIL_PARAMETERS; i++)
        if (rg_set_has(q.parameters, i))
            rg_field_set(&rg_soil_fields[i], &q.truth, rg_field_get(&rg_soil_fields[i], &other));
    if (e->by_default)
        q.recipe.parameters = 0;
    return q;
}

/* Makes the measurements, with `loudness` times the experiment's noise, and fits them. */
static rg_fit run_trial(experiment *e, const question *q, double loudness, uint64_t *seed)
{
    const rg_test_point *points[MOST_POINTS];
    for (size_t i = 0; i < e->count; i++) {
        rg_prediction exact = rg_test_point_predict(points[i] = &e->points[i], &q->truth);
        assert_true(exact.solved);
        for (size_t m = 0; m < RG_MEASURE_COUNT; m++) {
            double noise = e->noise[m] + e->noise_shares[m] * exact.values[m];
            double error = loudness * noise * gsl_cdf_ugaussian_Pinv(uniform(seed, 1e-9, 1 - 1e-9));
            e->points[i].measured[m] = noise > 0 ? exact.values[m] + error : NAN;
        }
    }
    rg_fit fit;
    rg_error err;
    assert_ok(rg_fit_soil(&fit, points, e->count, &q->start, &q->recipe, &err), err);
    return fit;
}

static void check_recovery(experiment e)
{
    const question q = question_of(&e);
    uint64_t seed = 1;
    rg_fit exact = run_trial(&e, &q, 0, &seed), noisy = run_trial(&e, &q, 1, &seed);
    for (size_t i = 0; i < RG_SOIL_PARAMETERS; i++) {
        const rg_field *field = &rg_soil_fields[i];
        double truth = rg_field_get(field, &q.truth);
        assert_near(rg_field_get(field, &exact.soil), truth, 1e-4 * truth);
        if (rg_set_has(q.parameters, i)) {
            assert_near(rg_field_get(field, &noisy.soil), truth, 4 * noisy.errors[i]);
            assert_at_most(noisy.errors[i], 0.25 * truth);
        }
    }
    assert_int_equal(noisy.undetermined | noisy.on_bound, 0);
    rg_fit_free(&exact);
    rg_fit_free(&noisy);
}

/* The least and greatest of 19 draws bound an interval of exactly 90 %. */
static rg_set covered_by_samples(const rg_fit *fit, const rg_soil *truth, uint64_t seed)
{
    rg_set below = 0, above = 0;
    for (size_t index = 0; index < 19; index++) {
        rg_soil soil;
        rg_error err;
        assert_ok(rg_fit_sample(fit, seed, index, &soil, &err), err);
        for (size_t i = 0; i < RG_SOIL_PARAMETERS; i++) {
            const rg_field *field = &rg_soil_fields[i];
            *(rg_field_get(field, &soil) < rg_field_get(field, truth) ? &below : &above) |=
                RG_SET_OF(i);
        }
    }
    return below & above;
}

/* Over all of the experiment's parameters: by the samples, and by the standard errors with
 * Student's factor. */
static void check_coverage(experiment e, int trials)
{
    if (getenv("REGOLITH_SANITIZED"))
        skip();
    const question q = question_of(&e);
    double intervals = 0, by_samples = 0, by_errors = 0;
    uint64_t seed = 2;
    for (int trial = 0; trial < trials; trial++) {
        rg_fit fit = run_trial(&e, &q, 1, &seed);
        rg_set covered = covered_by_samples(&fit, &q.truth, seed);
        int freedom =
            (int)e.count * __builtin_popcount(fit.against) - __builtin_popcount(fit.fitted);
        for (size_t i = 0; i < RG_SOIL_PARAMETERS; i++) {
            if (!rg_set_has(q.parameters, i))
                continue;
            const rg_field *field = &rg_soil_fields[i];
            double miss = fabs(rg_field_get(field, &fit.soil) - rg_field_get(field, &q.truth));
            intervals++;
            by_samples += rg_set_has(covered, i);
            by_errors += miss <= gsl_cdf_tdist_Pinv(0.95, freedom) * fit.errors[i];
        }
        rg_fit_free(&fit);
    }
    print_message("# covered in %.3f by samples, %.3f by standard errors\n", by_samples / intervals,
                  by_errors / intervals);
    assert_between(by_samples / intervals, 0.85, 0.95);
    assert_between(by_errors / intervals, 0.85, 0.95);
}

static experiment by_default(experiment e)
{
    e.by_default = true;
    return e;
}

static rg_vehicle *test_rover(void)
{
    rg_error err;
    rg_vehicle *vehicle = rg_vehicle_load(&(rg_context){0}, "mgru3", NULL, 0, &err);
    assert_ok(vehicle, err);
    return vehicle;
}

TEST(known_parameters_come_back_from_each_kind_of_test)
{
    check_recovery(wheel_tests());
    check_recovery(plate_tests());
    check_recovery(shear_tests());
    rg_vehicle *vehicle = test_rover();
    check_recovery(slope_tests(vehicle));
    rg_vehicle_free(vehicle);
}

TEST(intervals_cover_the_truth_in_wheel_tests)
{
    check_coverage(wheel_tests(), 150);
}

TEST(intervals_cover_the_truth_in_wheel_tests_by_default)
{
    check_coverage(by_default(wheel_tests()), 60);
}

TEST(intervals_cover_the_truth_in_plate_tests)
{
    check_coverage(plate_tests(), 300);
    check_coverage(by_default(plate_tests()), 300);
}

TEST(intervals_cover_the_truth_in_shear_tests)
{
    check_coverage(shear_tests(), 300);
    check_coverage(by_default(shear_tests()), 300);
}

TEST(intervals_cover_the_truth_in_slope_tests)
{
    if (getenv("REGOLITH_SANITIZED"))
        skip();
    rg_vehicle *vehicle = test_rover();
    check_coverage(slope_tests(vehicle), 120);
    rg_vehicle_free(vehicle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_parameters_come_back_from_each_kind_of_test),
        cmocka_unit_test(intervals_cover_the_truth_in_wheel_tests),
        cmocka_unit_test(intervals_cover_the_truth_in_wheel_tests_by_default),
        cmocka_unit_test(intervals_cover_the_truth_in_plate_tests),
        cmocka_unit_test(intervals_cover_the_truth_in_shear_tests),
        cmocka_unit_test(intervals_cover_the_truth_in_slope_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "trial.h"

#define CELL_M 0.01
#define SINKAGE_M 0.02

static const rg_wheel smooth = {0.25, 0.2, 0, 0}, grousered = {0.25, 0.2, 0.025, 24};
static const double headings_deg[] = {0, 30, 45, 90, 117, 180, -100};

typedef struct {
    rg_site *site;
    rg_relief *relief;
    rg_wheel wheel;
} yard;

/* For two wheels alike. */
static yard yard_open(rg_wheel wheel, double grade_deg)
{
    rg_error err;
    yard y = {rg_site_plane(grade_deg * RG_DEGREE, 0, &err), NULL, wheel};
    assert_ok(y.site, err);
    assert_ok(y.relief = rg_relief_create(y.site, (rg_wheel[]){wheel, wheel}, 2, CELL_M, &err),
              err);
    return y;
}

static void yard_close(yard *y)
{
    rg_relief_free(y->relief);
    rg_site_free(y->site);
}

/* Through the origin, from 0.7 m before it to 0.7 m past; backward if `spin_per_m` is negative. */
static void roll(yard *y, int wheel, double course_rad, double sinkage_m, double spin_per_m)
{
    rg_error err;
    for (int step = -65; step <= 65; step++) {
        double along_m = step * 0.0107;
        rg_track_point point = {0,
                                wheel,
                                along_m * cos(course_rad),
                                along_m * sin(course_rad),
                                course_rad + (spin_per_m < 0 ? RG_PI : 0),
                                along_m * spin_per_m + wheel,
                                sinkage_m,
                                9000,
                                4000};
        assert_ok(rg_relief_add(y->relief, &point, NULL, &err), err);
    }
}

/* As a mesh through the cells shows it. */
static double height_m(const yard *y, double course_rad, double along_m, double left_m)
{
    double u = (along_m * cos(course_rad) - left_m * sin(course_rad)) / CELL_M;
    double v = (along_m * sin(course_rad) + left_m * cos(course_rad)) / CELL_M, rows[2];
    int64_t i = (int64_t)floor(u), j = (int64_t)floor(v);
    for (int k = 0; k < 2; k++)
        rows[k] = rg_lerp(rg_relief_at(y->relief, i, j + k).height_m,
                          rg_relief_at(y->relief, i + 1, j + k).height_m, u - floor(u));
    return rg_lerp(rows[0], rows[1], v - floor(v));
}

static double berm_share(const yard *y, double course_rad, double along_m)
{
    double above = 0, below = 0;
    for (int mm = -500; mm <= 500; mm++) {
        double z_m = height_m(y, course_rad, along_m, mm * 1e-3);
        *(z_m > 0 ? &above : &below) += fabs(z_m);
    }
    return above / below;
}

TEST(a_rut_has_its_floor_walls_and_berms_in_any_direction)
{
    const double sinkages_m[] = {0.005, SINKAGE_M, 0.08};
    for (size_t h = 0; h < RG_COUNT(headings_deg); h++)
        for (size_t s = 0; s < RG_COUNT(sinkages_m); s++) {
            yard y = yard_open(smooth, 0);
            double course_rad = headings_deg[h] * RG_DEGREE, depth_m = sinkages_m[s];
            roll(&y, 0, course_rad, depth_m, 4);
            for (int cm = -9; cm <= 9; cm++)
                assert_near(height_m(&y, course_rad, cm * 0.03, cm * 0.01), -depth_m, 1e-3);
            assert_near(berm_share(&y, course_rad, 0.123), 0.3, 0.03);
            if (depth_m > 0.05) {
                double rise_m =
                    height_m(&y, course_rad, 0, 0.17) - height_m(&y, course_rad, 0, 0.13);
                assert_near(atan(rise_m / 0.04) / RG_DEGREE, 38, 0.1);
            }
            assert_near(height_m(&y, course_rad, 0, 0.5), 0, 0);
            yard_close(&y);
        }
}

TEST(the_floor_keeps_the_peaks_and_nothing_else_does)
{
    yard y = yard_open(grousered, 0);
    roll(&y, 0, 0, SINKAGE_M, 4);
    roll(&y, 1, 0, SINKAGE_M / 2, 4);
    for (int64_t i = -30; i < 30; i++) {
        rg_relief_cell floor = rg_relief_at(y.relief, i, 9), berm = rg_relief_at(y.relief, i, 16);
        assert_near(floor.sinkage_m, SINKAGE_M, 1e-7);
        assert_near(floor.normal_stress_Pa, 9000, 1e-2);
        assert_near(floor.shear_stress_Pa, 4000, 1e-2);
        assert_true(berm.height_m > 0 && berm.sinkage_m == 0 && berm.normal_stress_Pa == 0);
    }
    yard_close(&y);
}

TEST(a_rut_across_the_grid_has_no_steps)
{
    yard y = yard_open(smooth, 0);
    double course_rad = 30 * RG_DEGREE;
    roll(&y, 0, course_rad, SINKAGE_M, 4);
    for (int left_mm = 0; left_mm < 260; left_mm += 2) {
        double low_m = INFINITY, high_m = -INFINITY;
        for (int mm = -300; mm < 300; mm += 3) {
            double z_m = height_m(&y, course_rad, mm * 1e-3, left_mm * 1e-3);
            low_m = rg_min(low_m, z_m);
            high_m = rg_max(high_m, z_m);
        }
        /* A wall that stepped with the grid would vary by 8 mm. */
        assert_at_most(high_m - low_m, 0.8e-3);
    }
    yard_close(&y);
}

/* Checks the spacing and depth of the marks along the middle of a rut. */
static void check_marks(const yard *y, double course_rad, double floor_m, double spacing_m)
{
    rg_ground ground;
    rg_site_ground(y->site, 0, 0, &ground);
    const double mark_m = 0.6 * y->wheel.grouser_height_m / rg_ground_normal(ground).z;
    double entry_m = NAN, last_m = NAN, deepest_m = 0;
    int marks = 0;
    for (int tenth_mm = -4000; tenth_mm < 4000; tenth_mm += 2) {
        double along_m = tenth_mm * 1e-4, below_m = -height_m(y, course_rad, along_m, 0) - floor_m;
        deepest_m = rg_max(deepest_m, below_m);
        if (below_m < mark_m / 2 && along_m - entry_m > 0.005) {
            if (marks++)
                assert_near((entry_m + along_m) / 2 - last_m, spacing_m, 1.5e-3);
            last_m = (entry_m + along_m) / 2;
        }
        if (below_m < mark_m / 2)
            entry_m = along_m;
    }
    assert_near(marks, 0.8 / spacing_m, 2);
    assert_between(deepest_m, 0.9 * mark_m, 1.001 * mark_m);
}

TEST(marks_lie_a_pitch_less_the_slip_apart)
{
    const double slips[] = {0, 0.2, 0.45, -0.3}, pitch_m = 2 * RG_PI * 0.275 / 24;
    for (size_t h = 0; h < RG_COUNT(headings_deg); h++)
        for (size_t s = 0; s < RG_COUNT(slips); s++) {
            yard y = yard_open(grousered, 0);
            double course_rad = headings_deg[h] * RG_DEGREE;
            roll(&y, 0, course_rad, SINKAGE_M, (h % 2 ? -1 : 1) / (0.275 * (1 - slips[s])));
            check_marks(&y, course_rad, SINKAGE_M, pitch_m * (1 - slips[s]));
            yard_close(&y);
        }
}

static void add_track_point(void *relief, const rg_track_point *point)
{
    rg_error err;
    assert_ok(rg_relief_add(relief, point, NULL, &err), err);
}

/* VIPER's left wheels, front and then rear, roll through the origin. */
static void check_driven_rut(double grade_deg, double course_rad, double speed_m_s)
{
    const double run_up_m = 2, half_track_m = 0.65, level = cos(grade_deg * RG_DEGREE);
    rg_error err;
    trial t = trial_on_grade("viper", grade_deg);
    rg_wheel wheels[RG_MAX_WHEELS];
    for (size_t i = 0; i < t.vehicle->wheel_count; i++)
        wheels[i] = t.vehicle->wheels[i].shape;
    yard y = {t.site, rg_relief_create(t.site, wheels, t.vehicle->wheel_count, CELL_M, &err),
              wheels[0]};
    assert_ok(y.relief, err);
    t.scenario.on_track = add_track_point;
    t.scenario.user = y.relief;
    t.scenario.start = (rg_place){-run_up_m * cos(course_rad) + half_track_m * sin(course_rad),
                                  -run_up_m * sin(course_rad) - half_track_m * cos(course_rad),
                                  course_rad + (speed_m_s < 0 ? RG_PI : 0)};
    trial_command(&t, speed_m_s, 0);
    assert_int_equal(trial_run(&t, 2.6 * run_up_m / fabs(speed_m_s)), RG_RUN_OK);

    const rg_wheel_sample *last = t.frame.wheels; /* to pass, so the deepest */
    for (size_t i = 1; i < t.vehicle->wheel_count; i++)
        last = t.frame.wheels[i].sinkage_m > last->sinkage_m ? &t.frame.wheels[i] : last;
    double between_marks_m = 0;
    for (int mm = 1; mm < 100; mm++)
        if (height_m(&y, course_rad, mm * 1e-3, 0) > height_m(&y, course_rad, between_marks_m, 0))
            between_marks_m = mm * 1e-3;
    assert_near(-height_m(&y, course_rad, between_marks_m, 0) * level, last->sinkage_m, 1e-3);
    assert_near(berm_share(&y, course_rad, between_marks_m), 0.3, 0.03);
    double pitch_m =
        2 * RG_PI * (y.wheel.radius_m + y.wheel.grouser_height_m) / y.wheel.grouser_count;
    check_marks(&y, course_rad, last->sinkage_m / level, pitch_m * (1 - last->slip) * level);
    rg_relief_free(y.relief);
    trial_free(&t);
}

TEST(a_driven_rut_has_the_sinkage_the_berms_and_the_slip_of_its_drive)
{
    check_driven_rut(0, 0, 0.2);
    check_driven_rut(0, 30 * RG_DEGREE, -0.2);
    check_driven_rut(10, 0, 0.2);
    check_driven_rut(20, 0, 0.2);
}

TEST(a_second_pass_deepens_the_rut_and_prints_its_own_marks)
{
    yard y = yard_open(grousered, 0);
    roll(&y, 0, 0.5, SINKAGE_M, 1 / 0.275);
    roll(&y, 1, 0.5, 0.025, 1 / (0.275 * 0.7));
    check_marks(&y, 0.5, 0.025, 0.7 * 2 * RG_PI * 0.275 / 24);
    yard_close(&y);

    y = yard_open(smooth, 0);
    roll(&y, 0, 0.5, SINKAGE_M, 4);
    roll(&y, 1, 0.5 + RG_PI, 0.025, 4);
    assert_near(height_m(&y, 0.5, 0, 0), -0.025, 1e-5);
    assert_near(berm_share(&y, 0.5, 0), 0.3, 0.03);
    yard_close(&y);
}

TEST(a_wheel_flattens_a_berm_that_it_crosses_and_leaves_a_deeper_rut_alone)
{
    yard y = yard_open(smooth, 0);
    roll(&y, 0, 0, 0.04, 4);
    assert_between(height_m(&y, 0, 0, 0.2), 0.01, 0.03);
    roll(&y, 1, RG_PI / 2, 0.01, 4);
    assert_near(height_m(&y, 0, 0, 0.2), -0.01, 1e-5);
    assert_near(height_m(&y, 0, 0, -0.2), -0.01, 1e-5);
    for (int cm = -30; cm <= 30; cm++)
        assert_near(height_m(&y, 0, cm * 0.01, 0), -0.04, 1e-5);
    yard_close(&y);
}

/* The tightest is a wheel's circle in a point turn. */
TEST(arcs_leave_whole_rings)
{
    const double radii_m[] = {2, 0.82, 0.3};
    for (size_t r = 0; r < RG_COUNT(radii_m); r++) {
        yard y = yard_open(smooth, 0);
        rg_error err;
        int steps = (int)(2 * RG_PI * radii_m[r] / 0.03);
        for (int step = 0; step <= steps; step++) {
            double turn_rad = 2 * RG_PI * step / steps;
            rg_track_point point = {.x_m = radii_m[r] * sin(turn_rad),
                                    .y_m = -radii_m[r] * cos(turn_rad),
                                    .heading_rad = remainder(turn_rad, 2 * RG_PI),
                                    .sinkage_m = SINKAGE_M};
            assert_ok(rg_relief_add(y.relief, &point, NULL, &err), err);
        }
        for (int deg = 0; deg < 360; deg += 7) {
            for (int cm = -8; cm <= 8; cm += 4)
                assert_near(height_m(&y, deg * RG_DEGREE, radii_m[r] + cm * 0.01, 0), -SINKAGE_M,
                            1e-3);
            assert_between(height_m(&y, deg * RG_DEGREE, radii_m[r] + 0.165, 0), 0.009, 0.013);
        }
        yard_close(&y);
    }
}

TEST(on_a_slope_the_sinkage_is_along_the_normal)
{
    yard y = yard_open(smooth, 25);
    roll(&y, 0, 1, 0.05, 4);
    assert_near(height_m(&y, 1, 0, 0) * cos(25 * RG_DEGREE), -0.05, 1e-5);
    yard_close(&y);
}

TEST(a_wheel_in_the_air_leaves_nothing_and_changes_are_reported)
{
    yard y = yard_open(grousered, 0);
    rg_error err;
    rg_extent changed = rg_extent_empty();
    const rg_track_point hop[] = {{.x_m = 0, .sinkage_m = SINKAGE_M},
                                  {.x_m = 0.01},
                                  {.x_m = 1, .spin_rad = 4, .sinkage_m = SINKAGE_M}};
    for (size_t i = 0; i < RG_COUNT(hop); i++)
        assert_ok(rg_relief_add(y.relief, &hop[i], &changed, &err), err);
    assert_near(height_m(&y, 0, 1, 0), -SINKAGE_M, 1e-5);
    for (int64_t i = -100; i < 200; i++)
        for (int64_t j = -100; j < 100; j++)
            if (rg_relief_at(y.relief, i, j).height_m != 0)
                assert_true((i < 20 || i > 80) &&
                            rg_extent_holds(changed, (double)i * CELL_M, (double)j * CELL_M));
    yard_close(&y);
}

TEST(damaged_points_and_tiny_cells_are_refused)
{
    yard y = yard_open(grousered, 0);
    rg_error err;
    const rg_track_point bad[] = {{.wheel = 2}, {.wheel = NAN}, {.x_m = 1e300}, {.sinkage_m = NAN}};
    for (size_t i = 0; i < RG_COUNT(bad); i++)
        assert_fails(rg_relief_add(y.relief, &bad[i], NULL, &err), err, "damaged");
    assert_fails(rg_relief_create(y.site, &smooth, 1, 1e-5, &err), err, "too small");
    yard_close(&y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rut_has_its_floor_walls_and_berms_in_any_direction),
        cmocka_unit_test(the_floor_keeps_the_peaks_and_nothing_else_does),
        cmocka_unit_test(a_rut_across_the_grid_has_no_steps),
        cmocka_unit_test(marks_lie_a_pitch_less_the_slip_apart),
        cmocka_unit_test(a_driven_rut_has_the_sinkage_the_berms_and_the_slip_of_its_drive),
        cmocka_unit_test(a_second_pass_deepens_the_rut_and_prints_its_own_marks),
        cmocka_unit_test(a_wheel_flattens_a_berm_that_it_crosses_and_leaves_a_deeper_rut_alone),
        cmocka_unit_test(arcs_leave_whole_rings),
        cmocka_unit_test(on_a_slope_the_sinkage_is_along_the_normal),
        cmocka_unit_test(a_wheel_in_the_air_leaves_nothing_and_changes_are_reported),
        cmocka_unit_test(damaged_points_and_tiny_cells_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

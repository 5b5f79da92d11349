#include "testing.h"

#include "base/units.h"
#include "terrain/noise.h"
#include "terrain/site.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUSY                                                                                       \
    "[slope]\ngrade_deg = 4\ncross_slope_deg = -3\n[roughness]\nrms_m = 0.03\n"                    \
    "[crater]\nx_m = 3\ny_m = 2\ndiameter_m = 30\n[crater-field]\nmin_diameter_m = 0.5\n"          \
    "[rock-field]\ndensity_per_m2 = 0.003\n[zone]\nsoil = lunar\nx_m = 5\ny_m = 5\nradius_m = 9\n" \
    "[zone]\nsoil = GRC-3\nn0 = 1.1\npolygon_m = 0 0, 20 0, 20 4, 4 4, 4 20, 0 20\n"

enum { MOST_ROCKS = 20000 };

static rg_site *described(const char *text, rg_heights *heights)
{
    rg_context context = {0};
    rg_input input;
    rg_error err;
    rg_input_open_memory(&input, &context, "test.ini", text, strlen(text));
    rg_site *site = rg_site_describe(&input, heights, &err);
    assert_ok(site, err);
    rg_context_free(&context);
    return site;
}

static rg_ground ground_at(const rg_site *site, double x_m, double y_m)
{
    rg_ground ground;
    rg_site_ground(site, x_m, y_m, &ground);
    return ground;
}

/* Random heights on oblong pixels, with a hole in the cell at column 2 and row 1. */
static rg_heights bumps(size_t columns, size_t rows)
{
    rg_heights heights = {0};
    rg_error err;
    uint64_t seed = 5;
    assert_ok(rg_heights_init(&heights, (rg_grid){-15, 10, 5, 3, columns, rows}, &err), err);
    for (size_t i = 0; i < columns * rows; i++)
        heights.z_m[i] = columns > 3 && i == columns + 2 ? NAN : uniform(&seed, -3000.5, -3000);
    assert_ok(rg_heights_finish(&heights, &err), err);
    return heights;
}

/* Along random lines, in steps too short to pass over a kink or a jump unseen. */
static void check_smooth(const rg_site *site)
{
    const double step_m = 1e-3;
    uint64_t seed = 1;
    for (int line = 0; line < 4; line++) {
        double east = cos(line + 0.3), north = sin(line + 0.3), y_m = uniform(&seed, -3, 8);
        rg_ground last = ground_at(site, -30 * east, y_m - 30 * north);
        for (int step = -29999; step < 30000; step++) {
            rg_ground next = ground_at(site, step * step_m * east, y_m + step * step_m * north);
            double slope =
                (east * (last.slope_x + next.slope_x) + north * (last.slope_y + next.slope_y)) / 2;
            assert_near((next.z_m - last.z_m) / step_m, slope, 1e-3);
            assert_at_most(hypot(next.slope_x - last.slope_x, next.slope_y - last.slope_y), 0.01);
            last = next;
        }
    }
}

TEST(height_and_slope_are_continuous_and_agree)
{
    const size_t shapes[][2] = {{2, 2}, {3, 5}, {7, 6}};
    for (size_t i = 0; i <= RG_COUNT(shapes); i++) {
        rg_heights heights = i ? bumps(shapes[i - 1][0], shapes[i - 1][1]) : (rg_heights){0};
        rg_site *site = i ? described("[site]", &heights) : described(BUSY, NULL);
        check_smooth(site);
        rg_site_free(site);
    }
}

TEST(a_map_passes_through_its_pixels_and_ends_at_its_edges_and_holes)
{
    rg_heights heights = bumps(7, 6);
    rg_ground ground;
    for (size_t cell = 0; cell < 42; cell++) {
        rg_place centre = rg_grid_centre(&heights.grid, cell);
        assert_int_equal(rg_heights_at(&heights, centre.x_m, centre.y_m, &ground), cell != 9);
        assert_near(ground.z_m, heights.z_m[cell], 1e-9);
    }
    assert_true(rg_heights_at(&heights, 20, -8, &ground));
    assert_false(rg_heights_at(&heights, 20.001, -8, &ground));
    assert_false(rg_heights_at(&heights, -1e7, 1e7, &ground));
    assert_near(ground.z_m, heights.mean_m, 1e-3);
    rg_heights_free(&heights);
}

TEST(a_plane_has_the_pitch_and_roll_that_it_was_given)
{
    rg_error err;
    rg_site *site = rg_site_plane(0.3, 0.2, &err);
    assert_ok(site, err);
    rg_vec3 up = rg_rotation_from_rpy(rg_vec(0.2, -0.3, 0)).z;
    assert_near(rg_length(rg_sub(rg_ground_normal(ground_at(site, 7, 9)), up)), 0, 1e-15);
    assert_true(rg_site_is_plane(site));
    rg_site_free(site);
}

TEST(a_crater_and_a_rock_have_their_stated_sizes)
{
    rg_site *site =
        described("[crater]\nx_m = 0\ny_m = 0\ndiameter_m = 4\ndepth_m = 0.3\nrim_m = 0.05\n"
                  "[rock]\nx_m = 9\ny_m = 1\nheight_cm = 12\nlength_m = 0.5\n"
                  "width_m = 0.3\nheading_deg = 90\nburied = 0.25\n",
                  NULL);
    assert_near(ground_at(site, 0, 0).z_m, -0.25, 1e-15);
    assert_near(ground_at(site, 0, 2).z_m, 0.05, 1e-15);
    assert_near(ground_at(site, -4, 0).z_m, 0, 0);
    rg_rock rock;
    assert_int_equal(rg_site_rocks(site, rg_extent_around(9, 1.3, 0.1), &rock, 1), 1);
    assert_near(rg_pose_apply(rock.pose, rg_vec(0, 0, rock.radii_m.z)).z, 0.12, 1e-15);
    assert_near(rg_pose_apply(rock.pose, rg_vec(0, 0, -rock.radii_m.z)).z, -0.04, 1e-15);
    assert_near(rg_pose_apply(rock.pose, rg_vec(rock.radii_m.x, 0, 0)).y, 1.25, 1e-15);
    rg_site_free(site);
}

TEST(roughness_has_its_rms_and_does_not_repeat)
{
    rg_site *site = described("[roughness]\nrms_m = 0.05\noctaves = 4", NULL);
    uint64_t seed = 2;
    double variance = 0, covariance = 0;
    const int samples = 40000;
    for (int i = 0; i < samples; i++) {
        double x_m = uniform(&seed, -3e3, 3e3), y_m = uniform(&seed, -3e3, 3e3);
        double z_m = ground_at(site, x_m, y_m).z_m;
        variance += z_m * z_m / samples;
        covariance += z_m * ground_at(site, x_m + 2560, y_m).z_m / samples;
    }
    assert_near(sqrt(variance), 0.05, 0.001);
    assert_near(covariance / variance, 0, 0.02);
    rg_site_free(site);
}

TEST(a_field_follows_its_law_and_keeps_out_of_clearings)
{
    static rg_rock rocks[MOST_ROCKS];
    rg_site *site =
        described("[rock-field]\nx_m = 0\ny_m = 0\nradius_m = 200\ndensity_per_m2 = 0.001\n"
                  "exponent = 2\nmax_diameter_m = 1\n"
                  "[clearing]\npolygon_m = 0 0, 10 0, 0 10\n",
                  NULL);
    size_t count = rg_site_rocks(site, rg_extent_around(0, 0, 300), rocks, MOST_ROCKS), large = 0;
    double wider_than_1_m = 0.001 * RG_PI * 200 * 200;
    assert_near((double)count, 99 * wider_than_1_m, 200);
    for (size_t i = 0; i < count; i++) {
        rg_vec3 at_m = rocks[i].pose.origin_m;
        large += 2 * sqrt(rocks[i].radii_m.x * rocks[i].radii_m.y) > 0.25;
        assert_false(at_m.x > -0.02 && at_m.y > -0.02 && at_m.x + at_m.y < 10.02);
        assert_at_most(hypot(at_m.x, at_m.y), 200);
    }
    assert_near((double)large, 15 * wider_than_1_m, 130);
    rg_site_free(site);
}

TEST(a_search_finds_each_rock_near_it_once)
{
    static rg_rock all[MOST_ROCKS], found[MOST_ROCKS];
    rg_site *site = described(BUSY, NULL);
    size_t count = rg_site_rocks(site, rg_extent_around(0, 0, INFINITY), all, MOST_ROCKS);
    assert_between((double)count, 1000, MOST_ROCKS);
    uint64_t seed = 3;
    for (int trial = 0; trial < 100; trial++) {
        rg_extent area = rg_extent_around(uniform(&seed, -30, 30), uniform(&seed, -30, 30),
                                          uniform(&seed, 0, 3));
        size_t near = rg_site_rocks(site, area, found, MOST_ROCKS);
        assert_at_most((double)near, 100);
        for (const rg_rock *rock = all; rock < all + count; rock++) {
            rg_vec3 at_m = rock->pose.origin_m;
            int times = 0;
            for (size_t i = 0; i < near; i++)
                times += found[i].pose.origin_m.x == at_m.x;
            bool reaches =
                rg_extent_overlaps(area, rg_extent_around(at_m.x, at_m.y, rock->radii_m.x));
            assert_between(times, reaches, 1);
        }
    }
    rg_site_free(site);
}

TEST(a_later_zone_lies_on_top)
{
    rg_site *site = described(BUSY, NULL);
    assert_int_equal(rg_site_zone_at(site, 2, 8), 1);
    assert_int_equal(rg_site_zone_at(site, 8, 8), 0);
    assert_int_equal(rg_site_zone_at(site, 13, 13), -1);
    assert_near(rg_site_zone_soil(site, 1)->n0, 1.1, 0);
    assert_near(rg_site_zone_soil(site, 1)->friction_rad, soil_named("GRC-3").friction_rad, 0);
    rg_site_free(site);
}

static void check_same(const rg_site *a, const rg_site *b, rg_vec3 shift_m, double tolerance)
{
    uint64_t seed = 4;
    for (int i = 0; i < 2000; i++) {
        double x_m = uniform(&seed, -30, 30), y_m = uniform(&seed, -30, 30);
        double far_x_m = x_m + shift_m.x, far_y_m = y_m + shift_m.y;
        rg_ground one, other;
        assert_int_equal(rg_site_ground(a, x_m, y_m, &one),
                         rg_site_ground(b, far_x_m, far_y_m, &other));
        assert_near(other.z_m - shift_m.z, one.z_m, tolerance);
        assert_near(other.slope_y, one.slope_y, tolerance);
        assert_int_equal(rg_site_zone_at(a, x_m, y_m), rg_site_zone_at(b, far_x_m, far_y_m));
        rg_rock rocks[2] = {0};
        assert_int_equal(rg_site_rocks(a, rg_extent_around(x_m, y_m, 1), &rocks[0], 1),
                         rg_site_rocks(b, rg_extent_around(far_x_m, far_y_m, 1), &rocks[1], 1));
        assert_near(rocks[0].pose.rotation.x.y, rocks[1].pose.rotation.x.y, tolerance);
    }
    assert_near(rg_site_start(b).x_m - shift_m.x, rg_site_start(a).x_m, tolerance);
}

TEST(a_site_200_km_away_is_the_same_site)
{
    rg_site *near = described(BUSY, NULL);
    rg_site *far =
        described(BUSY "[site]\norigin_x_km = 200\norigin_y_km = -200\norigin_z_m = -3000", NULL);
    check_same(near, far, rg_vec(2e5, -2e5, -3000), 1e-9);
    rg_site_free(near);
    rg_site_free(far);
}

/* Its file, with one more row or item in the dataset `extra`, unless that is NULL. */
static rg_buffer stored(const rg_site *site, const char *extra, size_t columns, double value)
{
    rg_context context = {0};
    rg_error err;
    rg_output output = {0};
    rg_input input = {0};
    rg_buffer bytes = {0};
    char path[RG_PATH_SIZE];
    close(rg_scratch_open(path, &err));
    rg_store *store = rg_store_create(&context, "site", 1, &err);
    assert_ok(store && rg_output_open(&output, path, true, &err), err);
    rg_site_put(site, store);
    if (extra)
        rg_store_put(store, extra, RG_STORE_F64, (double[8]){value}, 1, columns, "m");
    assert_ok(rg_output_close(&output, rg_store_save(store, &output, &err), &err), err);
    assert_ok(rg_input_open(&input, &context, path, "a site", &err) &&
                  rg_input_read_all(&input, SIZE_MAX / 2, &bytes, &err),
              err);
    unlink(path);
    rg_input_close(&input);
    rg_store_free(store);
    rg_context_free(&context);
    return bytes;
}

static rg_site *restored(const rg_buffer *bytes, rg_error *err)
{
    rg_context context = {0};
    rg_input input;
    rg_input_open_memory(&input, &context, "site.h5", bytes->bytes, bytes->size);
    rg_site *site = rg_site_read(&input, err);
    rg_context_free(&context);
    return site;
}

TEST(a_stored_site_is_the_same_to_the_last_bit_or_is_refused_as_damaged)
{
    enum { STRIDE = 211 }; /* shorter than the header of a group */
    rg_heights heights = bumps(7, 6);
    rg_site *site = described(BUSY, &heights), *copy;
    rg_buffer bytes = stored(site, NULL, 0, 0);
    rg_error err;
    assert_ok(copy = restored(&bytes, &err), err);
    check_same(site, copy, rg_vec(0, 0, 0), 0);
    rg_site_free(copy);
    for (size_t at = STRIDE; at < bytes.size; at += STRIDE) {
        bytes.bytes[at] ^= 1;
        if ((copy = restored(&bytes, &err)))
            check_same(site, copy, rg_vec(0, 0, 0), 0);
        else
            assert_fails(false, err, "damaged");
        rg_site_free(copy);
        bytes.bytes[at] ^= 1;
    }
    rg_buffer_free(&bytes);
    rg_site_free(site);
}

TEST(a_stored_site_of_the_wrong_shape_is_refused)
{
    static const struct {
        const char *dataset;
        size_t columns;
        double value;
        const char *words;
    } faults[] = {
        {"site/craters/depth_m", 1, 1, "site/craters/depth_m has"},
        {"site/rocks/x_m", 1, NAN, "site/rocks/x_m: holds what is no number"},
        {"site/dem/z_m", 7, 0, "site/dem/holes has 6 rows, where 7 should be"},
        {"site/zones/0/polygon_m", 3, 0, "holds 1 by 3 numbers"},
        {"site/zones/1/polygon_m", 2, INFINITY, "site/zones/1"},
        {"site/zones/2/shape", 1, 0, "site/zones/2/soil is missing"},
        {"site/dem/projection", 1, 0, "numbers, where 1 by 1 texts should be"},
    };
    rg_heights heights = bumps(7, 6);
    rg_site *site = described(BUSY, &heights);
    for (size_t i = 0; i < RG_COUNT(faults); i++) {
        rg_error err;
        rg_buffer bytes = stored(site, faults[i].dataset, faults[i].columns, faults[i].value);
        assert_fails(restored(&bytes, &err), err, faults[i].words);
        rg_buffer_free(&bytes);
    }
    rg_site_free(site);
}

/* A change here changes every user's seeded site. */
TEST(seeds_give_the_same_site_on_every_machine)
{
    uint64_t state = 0;
    assert_near(rg_random(&state), (double)(0xe220a8397b1dcdafU >> 11) * 0x1p-53,
                0); /* SplitMix64's first */
    rg_site *site = described(
        "[roughness]\nrms_m = 0.1\nseed = 7\n[crater-field]\ndensity_per_m2 = 1\n[rock-field]",
        NULL);
    assert_near(ground_at(site, 1.25, -3.5).z_m, 0x1.1435be3c225d1p-1, 0);
    rg_site_free(site);
}

TEST(the_crater_site_has_one_rock_in_the_way_under_the_left_wheels)
{
    rg_context context = {0};
    rg_error err;
    rg_site *site = rg_site_load(&context, "crater", &err);
    assert_ok(site, err);
    rg_rock rock;
    assert_int_equal(rg_site_rocks(site, (rg_extent){-2, -1.2, 12, 1.2}, &rock, 1), 1);
    assert_near(rock.pose.origin_m.y, 0.65, 0.01);
    assert_near(rock.radii_m.z, 0.12, 1e-12);
    assert_near(ground_at(site, 2, 0).z_m - ground_at(site, 4, 0).z_m, 0.32, 0.03);
    rg_site_free(site);
    rg_context_free(&context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(height_and_slope_are_continuous_and_agree),
        cmocka_unit_test(a_map_passes_through_its_pixels_and_ends_at_its_edges_and_holes),
        cmocka_unit_test(a_plane_has_the_pitch_and_roll_that_it_was_given),
        cmocka_unit_test(a_crater_and_a_rock_have_their_stated_sizes),
        cmocka_unit_test(roughness_has_its_rms_and_does_not_repeat),
        cmocka_unit_test(a_field_follows_its_law_and_keeps_out_of_clearings),
        cmocka_unit_test(a_search_finds_each_rock_near_it_once),
        cmocka_unit_test(a_later_zone_lies_on_top),
        cmocka_unit_test(a_site_200_km_away_is_the_same_site),
        cmocka_unit_test(a_stored_site_is_the_same_to_the_last_bit_or_is_refused_as_damaged),
        cmocka_unit_test(a_stored_site_of_the_wrong_shape_is_refused),
        cmocka_unit_test(seeds_give_the_same_site_on_every_machine),
        cmocka_unit_test(the_crater_site_has_one_rock_in_the_way_under_the_left_wheels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

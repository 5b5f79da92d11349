/* Solids against their textbook mass properties, and the checks of a mesh. */
#include "testing.h"

#include "base/units.h"
#include "mesh/solids.h"

#define EXACT 1e-12

enum { FINE = 1024 }; /* segments, with which a polygon is within 1e-5 of its circle */

static void assert_matrix(rg_mat3 actual, rg_mat3 expected, double tolerance)
{
    assert_at_most(rg_length(rg_sub(actual.x, expected.x)), tolerance);
    assert_at_most(rg_length(rg_sub(actual.y, expected.y)), tolerance);
    assert_at_most(rg_length(rg_sub(actual.z, expected.z)), tolerance);
}

/* Also that it is closed. `gyration_m2` is the inertia of a kilogram. Frees the mesh. */
static void assert_solid(rg_mesh *mesh, double volume_m3, rg_vec3 centre_m, rg_vec3 gyration_m2,
                         double share)
{
    rg_error err;
    const double mass_kg = 7;
    const rg_mass mass = rg_mesh_mass(mesh, mass_kg);
    assert_ok(rg_mesh_check_closed(mesh, &err), err);
    assert_near(rg_mesh_volume(mesh), volume_m3, share * volume_m3);
    assert_at_most(rg_length(rg_sub(mass.centre_m, centre_m)), share);
    assert_matrix(mass.inertia_kg_m2, rg_mat3_diagonal(rg_scale(gyration_m2, mass_kg)),
                  share * mass_kg * rg_length(gyration_m2));
    rg_mesh_free(mesh);
}

static rg_mesh box(rg_vec3 size_m)
{
    rg_mesh mesh = {0};
    rg_error err;
    assert_ok(rg_mesh_add_box(&mesh, size_m, 0, 1, &err), err);
    return mesh;
}

static rg_vec3 box_gyration(rg_vec3 a)
{
    return rg_scale(rg_vec(a.y * a.y + a.z * a.z, a.x * a.x + a.z * a.z, a.x * a.x + a.y * a.y),
                    1.0 / 12);
}

TEST(a_box_is_exact)
{
    const rg_vec3 size_m = {0.3, 1.1, 2};
    rg_mesh mesh = box(size_m);
    assert_solid(&mesh, 0.66, (rg_vec3){0}, box_gyration(size_m), EXACT);
}

TEST(cylinders_and_tubes_match_their_formulas)
{
    const double radius_m = 0.4, length_m = 1.5, bores_m[] = {0, 0.25, 0.399};
    for (size_t i = 0; i < RG_COUNT(bores_m); i++) {
        const double bore_m = bores_m[i], axial = (radius_m * radius_m + bore_m * bore_m) / 2;
        const double across = axial / 2 + length_m * length_m / 12;
        rg_mesh mesh = {0};
        rg_error err;
        assert_ok(rg_mesh_add_cylinder(&mesh, radius_m, bore_m, length_m, 1, FINE, &err), err);
        assert_solid(&mesh, RG_PI * (radius_m * radius_m - bore_m * bore_m) * length_m,
                     (rg_vec3){0}, rg_vec(across, across, axial), 1e-5);
    }
}

TEST(a_sphere_and_a_cone_match_their_formulas)
{
    rg_mesh mesh = {0};
    rg_error err;
    assert_ok(rg_mesh_add_sphere(&mesh, 1, 256, &err), err);
    assert_solid(&mesh, 4 * RG_PI / 3, (rg_vec3){0}, rg_vec(0.4, 0.4, 0.4), 3e-4);
    assert_ok(rg_mesh_add_lathe(&mesh, (rg_vec2[]){{0, 0}, {0, 2}, {1, 0}}, 3, FINE, &err), err);
    assert_solid(&mesh, 2 * RG_PI / 3, rg_vec(0, 0, 0.5), rg_vec(0.3, 0.3, 0.3), 1e-5);
}

TEST(a_concave_prism_is_the_sum_of_its_boxes_either_way_round)
{
    const rg_vec2 ells[][6] = {{{0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 2}, {0, 2}},
                               {{0, 2}, {1, 2}, {1, 1}, {3, 1}, {3, 0}, {0, 0}}};
    const rg_mass foot = {
        3, {1.5, 0.5, 0}, rg_mat3_diagonal(rg_scale(box_gyration(rg_vec(3, 1, 1)), 3))};
    const rg_mass back = {1, {0.5, 1.5, 0}, rg_mat3_diagonal(box_gyration(rg_vec(1, 1, 1)))};
    const rg_mass sum = rg_mass_add(foot, back);
    assert_near(sum.inertia_kg_m2.x.y, 0.75, EXACT); /* minus the integral of x y */
    for (size_t i = 0; i < RG_COUNT(ells); i++) {
        rg_mesh mesh = {0};
        rg_error err;
        assert_ok(rg_mesh_add_prism(&mesh, ells[i], RG_COUNT(ells[i]), 1, 1, &err), err);
        assert_ok(rg_mesh_check_closed(&mesh, &err), err);
        const rg_mass mass = rg_mesh_mass(&mesh, rg_mesh_volume(&mesh));
        assert_near(mass.mass_kg, 4, EXACT);
        assert_at_most(rg_length(rg_sub(mass.centre_m, rg_vec(1.25, 0.75, 0))), EXACT);
        assert_matrix(mass.inertia_kg_m2, sum.inertia_kg_m2, EXACT);
        rg_mesh_free(&mesh);
    }
}

TEST(a_taper_and_a_helix_have_their_volumes)
{
    rg_mesh mesh = {0};
    rg_error err;
    assert_ok(rg_mesh_add_box(&mesh, rg_vec(2, 2, 3), 0, 0.5, &err), err);
    assert_near(rg_mesh_volume(&mesh), 7, EXACT);
    rg_mesh_free(&mesh);
    const rg_helix helix = {2, 1, .length_m = 3.1, .pitch_m = 1, .thickness_m = 0.1};
    assert_ok(rg_mesh_add_helix(&mesh, &helix, FINE, &err), err);
    assert_ok(rg_mesh_check_closed(&mesh, &err), err);
    assert_near(rg_mesh_volume(&mesh), 3 * 3 * RG_PI * 0.1, 1e-4);
    rg_mesh_free(&mesh);
}

TEST(a_solid_keeps_its_mass_when_turned_reflected_and_far_away)
{
    uint64_t seed = 1;
    rg_mesh mesh = box(rg_vec(0.3, 1.1, 2));
    for (int i = 0; i < 20; i++) {
        const rg_vec3 rpy_rad = {uniform(&seed, -3, 3), uniform(&seed, -1, 1),
                                 uniform(&seed, -3, 3)};
        const rg_mat3 mirror = rg_mat3_diagonal(rg_vec(1, i % 2 ? -1 : 1, 1));
        const rg_pose pose = {rg_mat3_mul(rg_rotation_from_rpy(rpy_rad), mirror), {1e3, -2e3, 5}};
        rg_mesh moved = {0};
        rg_error err;
        assert_ok(rg_mesh_append(&moved, &mesh, pose, &err), err);
        assert_near(rg_mesh_volume(&moved), 0.66, 1e-11);
        const rg_mass actual = rg_mesh_mass(&moved, 1);
        assert_at_most(rg_length(rg_sub(actual.centre_m, pose.origin_m)), 1e-11);
        assert_matrix(actual.inertia_kg_m2,
                      rg_mass_move(rg_mesh_mass(&mesh, 1), pose).inertia_kg_m2, 1e-11);
        rg_mesh_free(&moved);
    }
    rg_mesh_free(&mesh);
}

TEST(a_hole_and_a_flipped_face_are_found)
{
    rg_mesh mesh = box(rg_vec(1, 1, 1));
    rg_error err;
    rg_mesh_flip(&mesh, mesh.triangle_count - 1);
    assert_fails(rg_mesh_check_closed(&mesh, &err), err, "face opposite ways");
    mesh.triangle_count--;
    assert_fails(rg_mesh_check_closed(&mesh, &err), err, "is open");
    rg_mesh_free(&mesh);
}

TEST(solids_that_cannot_be_are_refused)
{
    rg_mesh mesh = {0};
    rg_error err;
    const rg_vec2 bow[] = {{0, 0}, {2, 1}, {2, 0}, {0, 2}}, line[] = {{0, 0}, {1, 1}, {2, 2}};
    assert_fails(rg_mesh_add_prism(&mesh, bow, 4, 1, 1, &err), err, "crosses itself");
    assert_fails(rg_mesh_add_prism(&mesh, line, 3, 1, 1, &err), err, "no area");
    assert_fails(rg_mesh_add_box(&mesh, rg_vec(1, 1, 1), 0.5, 1, &err), err, "too large");
    assert_fails(rg_mesh_add_cylinder(&mesh, 1, 1, 1, 1, 8, &err), err, "inner radius");
    rg_mesh_free(&mesh);
}

TEST(only_inertias_that_a_solid_can_have_are_physical)
{
    assert_true(rg_mass_is_physical(&(rg_mass){1, {0}, rg_mat3_diagonal(rg_vec(1, 1, 2))}));
    assert_false(rg_mass_is_physical(&(rg_mass){1, {0}, rg_mat3_diagonal(rg_vec(1, 1, 2.1))}));
    assert_false(rg_mass_is_physical(&(rg_mass){1, {0}, rg_mat3_diagonal(rg_vec(1, 1, 0))}));
    assert_false(
        rg_mass_is_physical(&(rg_mass){1, {0}, rg_inertia_matrix((double[]){1, 1, 1, 0.9, 0, 0})}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_is_exact),
        cmocka_unit_test(cylinders_and_tubes_match_their_formulas),
        cmocka_unit_test(a_sphere_and_a_cone_match_their_formulas),
        cmocka_unit_test(a_concave_prism_is_the_sum_of_its_boxes_either_way_round),
        cmocka_unit_test(a_taper_and_a_helix_have_their_volumes),
        cmocka_unit_test(a_solid_keeps_its_mass_when_turned_reflected_and_far_away),
        cmocka_unit_test(a_hole_and_a_flipped_face_are_found),
        cmocka_unit_test(solids_that_cannot_be_are_refused),
        cmocka_unit_test(only_inertias_that_a_solid_can_have_are_physical),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

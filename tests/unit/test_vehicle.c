/* The built-in vehicles' geometry, and what survives a trip through a file. */
#include "testing.h"

#include "base/units.h"
#include "vehicle/export.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const built_in[] = {"viper", "mgru3", "rocker-bogie", "skid-steer"};

static rg_vehicle *load(const char *name, const char *change)
{
    rg_context context = {0};
    rg_error err;
    rg_vehicle *vehicle = rg_vehicle_load(&context, name, &change, change != NULL, &err);
    assert_ok(vehicle, err);
    rg_context_free(&context);
    return vehicle;
}

/* With every joint of one role at one angle. */
static void pose_with(const rg_vehicle *vehicle, rg_joint_role role, double angle_deg,
                      rg_pose poses[RG_MAX_BODIES])
{
    double angles_rad[RG_MAX_BODIES];
    for (size_t i = 0; i < vehicle->body_count; i++)
        angles_rad[i] = vehicle->bodies[i].joint.role == role ? angle_deg * RG_DEGREE : 0;
    rg_vehicle_pose(vehicle, rg_pose_identity(), angles_rad, poses);
}

/* The front left wheel's centre from the rear right one's, and its height. */
static rg_vec3 stance(const rg_vehicle *vehicle, rg_joint_role role, double angle_deg)
{
    rg_pose poses[RG_MAX_BODIES];
    pose_with(vehicle, role, angle_deg, poses);
    const rg_vec3 first = poses[vehicle->wheels[0].body].origin_m;
    const rg_vec3 last = poses[vehicle->wheels[vehicle->wheel_count - 1].body].origin_m;
    return rg_vec(first.x - last.x, first.y - last.y, first.z);
}

static rg_mass total_mass(const rg_vehicle *vehicle)
{
    rg_pose poses[RG_MAX_BODIES];
    rg_vehicle_pose(vehicle, rg_pose_identity(), NULL, poses);
    return rg_vehicle_mass(vehicle, poses);
}

TEST(every_part_is_closed_and_faces_outward)
{
    for (size_t i = 0; i < RG_COUNT(built_in); i++) {
        rg_vehicle *vehicle = load(built_in[i], NULL);
        rg_error err;
        assert_true(vehicle->part_count > 4 * vehicle->wheel_count);
        for (size_t j = 0; j < vehicle->part_count; j++) {
            assert_ok(rg_mesh_check_closed(&vehicle->parts[j].mesh, &err), err);
            assert_true(rg_mesh_volume(&vehicle->parts[j].mesh) > 0);
        }
        rg_vehicle_free(vehicle);
    }
}

TEST(viper_has_its_published_mass_and_size)
{
    rg_vehicle *viper = load("viper", NULL);
    rg_pose poses[RG_MAX_BODIES];
    rg_mesh whole = {0};
    rg_vec3 low, high;
    rg_error err;
    rg_vehicle_pose(viper, rg_pose_identity(), NULL, poses);
    for (size_t i = 0; i < viper->part_count; i++)
        assert_ok(rg_mesh_append(&whole, &viper->parts[i].mesh, poses[viper->parts[i].body], &err),
                  err);
    rg_mesh_bounds(&whole, &low, &high);
    assert_between(high.x - low.x, 1.6, 1.7);
    assert_between(high.y - low.y, 1.5, 1.7);
    assert_between(high.z - low.z, 2.45, 2.5); /* from the grousers' tips */
    assert_near(total_mass(viper).mass_kg, 450, 1e-9);
    assert_near(stance(viper, RG_JOINT_STEER, 0).x, 1.0, 1e-12);
    assert_near(stance(viper, RG_JOINT_STEER, 0).y, 1.3, 1e-12);
    assert_int_equal(viper->body_count, 13); /* 18 degrees of freedom */
    rg_mesh_free(&whole);
    rg_vehicle_free(viper);
}

/* The figures are those of another model, built from the same estimates. */
TEST(viper_has_a_likely_centre_of_mass_and_inertia)
{
    rg_vehicle *viper = load("viper", NULL);
    const rg_mass mass = total_mass(viper);
    assert_at_most(hypot(mass.centre_m.x, mass.centre_m.y), 0.01);
    assert_near(mass.centre_m.z / 0.871, 1, 0.1);
    assert_near(mass.inertia_kg_m2.x.x / 162, 1, 0.2);
    assert_near(mass.inertia_kg_m2.y.y / 177, 1, 0.2);
    assert_near(mass.inertia_kg_m2.z.z / 172, 1, 0.2);
    rg_vehicle_free(viper);
}

/* From the cylinder that a wheel's grousers sweep, in the wheel's frame. */
static double distance_m(const rg_wheel *wheel, rg_vec3 at)
{
    return hypot(rg_max(hypot(at.x, at.z) - wheel->radius_m - wheel->grouser_height_m, 0),
                 rg_max(fabs(at.y) - wheel->width_m / 2, 0));
}

/* Lowers `gap_m` to a triangle's distance, to 2 mm, by halving what could be nearer. */
static void narrow_gap(const rg_wheel *wheel, rg_vec3 a, rg_vec3 b, rg_vec3 c, double *gap_m)
{
    const double ab = rg_length(rg_sub(b, a)), bc = rg_length(rg_sub(c, b));
    const double ca = rg_length(rg_sub(a, c));
    if (ab < rg_max(bc, ca)) {
        narrow_gap(wheel, b, c, a, gap_m);
        return;
    }
    const rg_vec3 middle = rg_scale(rg_add(a, b), 0.5);
    const double from_middle_m = distance_m(wheel, middle);
    *gap_m = rg_min(*gap_m, from_middle_m);
    if (rg_max(from_middle_m - ab, 0) < *gap_m - 0.002) {
        narrow_gap(wheel, a, middle, c, gap_m);
        narrow_gap(wheel, middle, b, c, gap_m);
    }
}

/* The least gap, up to `most_m`, between any wheel and the bodies on joints of one role. */
static double least_gap_m(const rg_vehicle *vehicle, rg_joint_role role, double steering_deg,
                          double most_m)
{
    rg_pose poses[RG_MAX_BODIES];
    pose_with(vehicle, RG_JOINT_STEER, steering_deg, poses);
    for (size_t i = 0; i < vehicle->wheel_count * vehicle->part_count; i++) {
        const rg_vehicle_wheel *wheel = &vehicle->wheels[i % vehicle->wheel_count];
        const rg_part *part = &vehicle->parts[i / vehicle->wheel_count];
        const rg_pose seen = rg_pose_mul(rg_pose_inverse(poses[wheel->body]), poses[part->body]);
        if (vehicle->bodies[part->body].joint.role != role)
            continue;
        for (size_t j = 0; j < part->mesh.triangle_count; j++) {
            const uint32_t *t = part->mesh.triangles[j];
            const rg_vec3 *v = part->mesh.vertices_m;
            narrow_gap(&wheel->shape, rg_pose_apply(seen, v[t[0]]), rg_pose_apply(seen, v[t[1]]),
                       rg_pose_apply(seen, v[t[2]]), &most_m);
        }
    }
    return most_m;
}

TEST(vipers_wheels_clear_its_chassis_and_arms_at_any_steering)
{
    const rg_joint_role chassis = RG_JOINT_PASSIVE, arms = RG_JOINT_SUSPENSION;
    rg_vehicle *viper = load("viper", NULL), *too_big = load("viper", "wheel.radius=0.39");
    for (int steering_deg = -50; steering_deg <= 50; steering_deg += 10) {
        assert_between(least_gap_m(viper, chassis, steering_deg, 0.1), 0.09, INFINITY);
        assert_between(least_gap_m(viper, arms, steering_deg, 0.01), 0.003, INFINITY);
    }
    assert_at_most(least_gap_m(too_big, chassis, 0, 0.03), 0.002);
    rg_vehicle_free(viper);
    rg_vehicle_free(too_big);
}

/* The wheel's centre is 0.45 m out from its arm's pivot and 0.18 m below it. */
TEST(vipers_arms_change_its_ride_height_and_track)
{
    rg_vehicle *viper = load("viper", NULL);
    for (int arm_deg = -40; arm_deg <= 40; arm_deg += 20) {
        const double c = cos(arm_deg * RG_DEGREE), s = sin(arm_deg * RG_DEGREE);
        const rg_vec3 now = stance(viper, RG_JOINT_SUSPENSION, arm_deg);
        assert_near(now.x, 1, 1e-12);
        assert_near(now.y, 2 * (0.2 + 0.45 * c - 0.18 * s), 1e-12);
        assert_near(now.z, 0.43 - 0.18 * c - 0.45 * s, 1e-12);
    }
    assert_near(stance(viper, RG_JOINT_STEER, 30).x, 1 - 0.15, 1e-12);
    rg_vehicle_free(viper);
}

TEST(geometry_and_inertia_follow_a_change)
{
    rg_vehicle *viper = load("viper", NULL), *wide = load("viper", "vehicle.track=1.5");
    rg_vehicle *tall = load("viper", "wheel.radius=300 mm");
    const size_t wheel = viper->wheels[0].body;
    assert_near(stance(wide, RG_JOINT_STEER, 0).y, 1.5, 1e-12);
    /* At least the 48 kg of wheels move out from 0.65 m to 0.75 m. */
    assert_between(total_mass(wide).inertia_kg_m2.x.x - total_mass(viper).inertia_kg_m2.x.x,
                   48 * 0.14, 120 * 0.14);
    assert_near(total_mass(tall).centre_m.z - total_mass(viper).centre_m.z, 0.05, 1e-12);
    assert_near(tall->bodies[wheel].mass.inertia_kg_m2.y.y /
                    viper->bodies[wheel].mass.inertia_kg_m2.y.y,
                1.2 * 1.2, 0.1);
    rg_vehicle_free(viper);
    rg_vehicle_free(wide);
    rg_vehicle_free(tall);
}

static void assert_same_numbers(const void *a, const void *b, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(double)) {
        double left, right;
        memcpy(&left, (const char *)a + at, sizeof left);
        memcpy(&right, (const char *)b + at, sizeof right);
        if (left != right)
            assert_near(left, right, 1e-12 * rg_max(fabs(right), 1));
    }
}

#define assert_same(a, b, member) assert_same_numbers(&(a)->member, &(b)->member, sizeof(a)->member)

static void assert_same_body(const rg_body *a, const rg_body *b)
{
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->parent, b->parent);
    assert_int_equal(a->joint.role, b->joint.role);
    assert_int_equal(a->joint.follows, b->joint.follows);
    assert_same(a, b, mass);
    assert_same(a, b, joint.mount);
    assert_same(a, b, joint.axis);
    assert_same(a, b, joint.lower_rad);
    assert_same(a, b, joint.upper_rad);
    assert_same(a, b, joint.max_torque_Nm);
    assert_same(a, b, joint.max_rate_rad_s);
    assert_same(a, b, joint.stiffness_Nm_rad);
    assert_same(a, b, joint.damping_Nms_rad);
    assert_same(a, b, joint.ratio);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static rg_vehicle *write_and_read(const rg_vehicle *vehicle, const char *format)
{
    char folder[] = "/tmp/regolith-XXXXXX", path[RG_PATH_SIZE];
    rg_context context = {0};
    rg_error err;
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/rover.%s", folder, format);
    assert_ok(
        rg_vehicle_write(
            vehicle, &(rg_destination){.context = &context, .path = path, .format = format}, &err),
        err);
    rg_vehicle *again = load(path, NULL);
    assert_int_equal(nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS), 0);
    rg_context_free(&context);
    return again;
}

TEST(bodies_joints_wheels_and_cameras_survive_every_format_that_is_read)
{
    static const char *const formats[] = {"h5", "ini", "urdf"};
    for (size_t i = 0; i < RG_COUNT(built_in) * RG_COUNT(formats); i++) {
        rg_vehicle *a = load(built_in[i / RG_COUNT(formats)], "wheel.damping=35");
        rg_vehicle *b = write_and_read(a, formats[i % RG_COUNT(formats)]);
        assert_int_equal(a->body_count, b->body_count);
        assert_int_equal(a->wheel_count, b->wheel_count);
        assert_int_equal(a->camera_count, b->camera_count);
        assert_int_equal(a->material_count, b->material_count);
        for (size_t j = 0; j < a->body_count; j++)
            assert_same_body(&a->bodies[j], &b->bodies[j]);
        for (size_t j = 0; j < a->wheel_count; j++)
            assert_same(a, b, wheels[j].shape);
        for (size_t j = 0; j < a->camera_count; j++) {
            assert_string_equal(a->cameras[j].name, b->cameras[j].name);
            assert_same(a, b, cameras[j].mount);
        }
        rg_vehicle_free(a);
        rg_vehicle_free(b);
    }
}

/* Stores the vehicle, with a further row in `dataset` unless that is NULL, and reads it back. */
static bool stores_and_opens(const rg_vehicle *vehicle, const char *dataset, size_t columns,
                             rg_error *err)
{
    char path[] = "/tmp/regolith-XXXXXX";
    const double row[3] = {0};
    rg_context context = {0};
    rg_output output;
    assert_int_equal(close(mkstemp(path)), 0);
    rg_store *store = rg_store_create(&context, "vehicle", RG_VEHICLE_FORMAT_VERSION, err);
    assert_ok(store && rg_output_open(&output, path, true, err), *err);
    rg_vehicle_put(vehicle, store);
    if (dataset)
        rg_store_put(store, dataset, RG_STORE_F64, row, 1, columns, "");
    assert_ok(rg_output_close(&output, rg_store_save(store, &output, err), err), *err);
    rg_store_free(store);
    rg_vehicle *again = rg_vehicle_load(&context, path, NULL, 0, err);
    const bool opened = again;
    assert_int_equal(remove(path), 0);
    rg_vehicle_free(again);
    rg_context_free(&context);
    return opened;
}

TEST(a_stored_vehicle_of_the_wrong_shape_is_refused)
{
    rg_vehicle *v = load("skid-steer", NULL);
    rg_error err;
    assert_ok(stores_and_opens(v, NULL, 0, &err), err);
    assert_fails(stores_and_opens(v, "vehicle/bodies/mass_kg", 1, &err), err, "bodies/mass_kg");
    assert_fails(stores_and_opens(v, "vehicle/parts/vertices_m", 3, &err), err, "vertices_m");
    assert_fails(stores_and_opens(v, "vehicle/cameras/name", 2, &err), err, "cameras/name");
    rg_vehicle_free(v);
}

#define assert_refused(member, value, words)                                                       \
    do {                                                                                           \
        rg_vehicle *vehicle = load("skid-steer", NULL);                                            \
        rg_error err;                                                                              \
        vehicle->member = (value);                                                                 \
        assert_fails(stores_and_opens(vehicle, NULL, 0, &err), err, words);                        \
        rg_vehicle_free(vehicle);                                                                  \
    } while (0)

TEST(a_stored_vehicle_with_impossible_values_is_refused)
{
    assert_refused(bodies[1].parent, 2, "bodies: row 1");
    assert_refused(bodies[2].mass.mass_kg, NAN, "mass_kg: row 2");
    assert_refused(bodies[2].joint.follows, 9, "bodies: row 2");
    assert_refused(bodies[3].joint.axis.y, 0, "bodies: row 3");
    assert_refused(wheels[1].body, 7, "wheels: row 1");
    assert_refused(wheels[1].shape.radius_m, 0, "wheels: row 1");
    assert_refused(wheel_count, 0, "no wheels");
    assert_refused(parts[0].material, 9, "parts: row 0");
    assert_refused(parts[0].mesh.triangles[5][1], 1000000, "parts: row 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_is_closed_and_faces_outward),
        cmocka_unit_test(viper_has_its_published_mass_and_size),
        cmocka_unit_test(viper_has_a_likely_centre_of_mass_and_inertia),
        cmocka_unit_test(vipers_wheels_clear_its_chassis_and_arms_at_any_steering),
        cmocka_unit_test(vipers_arms_change_its_ride_height_and_track),
        cmocka_unit_test(geometry_and_inertia_follow_a_change),
        cmocka_unit_test(bodies_joints_wheels_and_cameras_survive_every_format_that_is_read),
        cmocka_unit_test(a_stored_vehicle_of_the_wrong_shape_is_refused),
        cmocka_unit_test(a_stored_vehicle_with_impossible_values_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

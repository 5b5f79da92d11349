#include "vehicle/build_private.h"

#include <stdlib.h>
#include <string.h>

void rg_vehicle_free(rg_vehicle *vehicle)
{
    if (!vehicle)
        return;
    for (size_t i = 0; i < vehicle->part_count; i++)
        rg_mesh_free(&vehicle->parts[i].mesh);
    free(vehicle->parts);
    rg_arena_free(&vehicle->arena);
    free(vehicle);
}

typedef struct {
    const char *const *items;
    size_t count;
} change_list;

static rg_vehicle *build(rg_builder builder, rg_input *input, const size_t *lines,
                         change_list changes, rg_error *err)
{
    rg_description description;
    builder.description = &description;
    bool ok = rg_description_read(&description, input, lines, err);
    for (size_t i = 0; ok && i < changes.count; i++)
        ok = rg_description_change(&description, changes.items[i], err);
    ok = ok && (builder.vehicle = rg_alloc(1, sizeof(rg_vehicle), err)) &&
         rg_vehicle_build(&builder, err);
    rg_description_free(&description);
    if (!ok)
        rg_vehicle_free(builder.vehicle);
    return ok ? builder.vehicle : NULL;
}

rg_vehicle *rg_vehicle_vary(const rg_vehicle *vehicle, const char *const *changes,
                            size_t change_count, rg_error *err)
{
    rg_input input;
    rg_context silent = {0};
    rg_input_open_memory(&input, &silent, vehicle->description_name, vehicle->description,
                         strlen(vehicle->description));
    return build((rg_builder){.earlier = vehicle}, &input, NULL,
                 (change_list){changes, change_count}, err);
}

static rg_vehicle *read_stored(rg_input *input, change_list changes, rg_error *err)
{
    rg_store *store = rg_store_open(input, err);
    rg_vehicle *stored = store && rg_store_expect(store, "vehicle", RG_VEHICLE_FORMAT_VERSION, err)
                             ? rg_vehicle_get(store, err)
                             : NULL;
    rg_store_free(store);
    if (!stored || !changes.count)
        return stored;
    rg_vehicle *varied = rg_vehicle_vary(stored, changes.items, changes.count, err);
    rg_vehicle_free(stored);
    return varied;
}

rg_vehicle *rg_vehicle_read(rg_input *input, const char *const *changes, size_t change_count,
                            rg_error *err)
{
    const change_list list = {changes, change_count};
    if (rg_input_is_hdf5(input))
        return read_stored(input, list, err);
    return build((rg_builder){.path = input->path}, input, NULL, list, err);
}

rg_vehicle *rg_vehicle_load(rg_context *context, const char *name, const char *const *changes,
                            size_t change_count, rg_error *err)
{
    rg_input input;
    if (!rg_input_open_named(&input, context, "vehicles", name, "a vehicle", err))
        return NULL;
    rg_vehicle *vehicle = rg_vehicle_read(&input, changes, change_count, err);
    rg_input_close(&input);
    return vehicle;
}

void rg_vehicle_pose(const rg_vehicle *vehicle, rg_pose chassis, const double *angles_rad,
                     rg_pose *poses)
{
    poses[0] = chassis;
    for (size_t i = 1; i < vehicle->body_count; i++) {
        const rg_body *body = &vehicle->bodies[i];
        poses[i] = rg_pose_mul(poses[body->parent], body->joint.mount);
        if (angles_rad)
            poses[i].rotation =
                rg_mat3_mul(poses[i].rotation, rg_rotation_about(body->joint.axis, angles_rad[i]));
    }
}

bool rg_vehicle_gather(const rg_vehicle *vehicle, size_t body, size_t material, rg_mesh *mesh,
                       rg_error *err)
{
    for (size_t i = 0; i < vehicle->part_count; i++) {
        const rg_part *part = &vehicle->parts[i];
        if (part->body == body && part->material == material &&
            !rg_mesh_append(mesh, &part->mesh, rg_pose_identity(), err))
            return false;
    }
    return true;
}

rg_mass rg_vehicle_mass(const rg_vehicle *vehicle, const rg_pose *poses)
{
    rg_mass total = {0};
    for (size_t i = 0; i < vehicle->body_count; i++)
        total = rg_mass_add(total, rg_mass_move(vehicle->bodies[i].mass, poses[i]));
    return total;
}

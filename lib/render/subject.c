#include "render/subject.h"

#include "io/catalog.h"
#include "io/ini.h"

#include <string.h>

enum { MAX_DESCRIPTION_BYTES = 64 << 20 };

static bool open_stored(rg_subject *subject, rg_input *input, rg_error *err)
{
    if (!(subject->store = rg_store_open(input, err)))
        return false;
    const char *kind = rg_store_kind(subject->store);
    if (strcmp(kind, "run") == 0)
        return (subject->run = rg_run_open(subject->store, err));
    if (strcmp(kind, "vehicle") == 0)
        return rg_store_expect(subject->store, kind, RG_VEHICLE_FORMAT_VERSION, err) &&
               (subject->own_vehicle = rg_vehicle_get(subject->store, err));
    if (strcmp(kind, "site") == 0)
        return rg_store_expect(subject->store, kind, 1, err) &&
               (subject->own_site = rg_site_get(subject->store, err));
    return rg_fail(err, "%s: is %s%.40s, not a run, a vehicle or a site", input->name,
                   *kind ? "a " : "an HDF5 file of no known kind", kind);
}

/* A vehicle is XML, or has a section that no site has. */
static bool describes_vehicle(const rg_buffer *text, const char *name, bool *vehicle, rg_error *err)
{
    static const char *const kinds[] = {"vehicle", "chassis", "body", "wheel", "part"};
    if ((*vehicle = memmem(text->bytes, text->size, "<robot", strlen("<robot"))))
        return true;
    rg_context silent = {0};
    rg_input input;
    rg_ini ini;
    rg_input_open_memory(&input, &silent, name, text->bytes, text->size);
    bool ok = rg_ini_read(&ini, &input, err);
    for (size_t i = 0; ok && i < ini.section_count; i++)
        for (size_t k = 0; k < RG_COUNT(kinds); k++)
            *vehicle = *vehicle || rg_name_equal(ini.sections[i].kind, kinds[k]);
    rg_ini_free(&ini);
    rg_input_close(&input);
    rg_context_free(&silent);
    return ok;
}

static bool open_described(rg_subject *subject, rg_input *input, rg_error *err)
{
    rg_buffer text = {0};
    rg_input again = {0};
    bool vehicle = false;
    bool ok = rg_input_read_all(input, MAX_DESCRIPTION_BYTES, &text, err) &&
              (describes_vehicle(&text, input->name, &vehicle, err) ||
               rg_fail(err, "%s (expected a run, a vehicle or a site)", err->message));
    if (ok) {
        rg_input_open_memory(&again, input->context, input->name, text.bytes, text.size);
        again.path = input->path;
        if (vehicle)
            ok = (subject->own_vehicle = rg_vehicle_read(&again, NULL, 0, err));
        else
            ok = (subject->own_site = rg_site_read(&again, err));
    }
    rg_input_close(&again);
    rg_buffer_free(&text);
    return ok;
}

static void measure_vehicle(rg_subject *subject)
{
    const rg_vehicle *vehicle = subject->vehicle;
    rg_pose poses[RG_MAX_BODIES];
    rg_vehicle_pose(vehicle, rg_pose_identity(), NULL, poses);
    rg_vec3 low = {0}, high = {0};
    for (const rg_part *part = vehicle->parts; part < vehicle->parts + vehicle->part_count; part++)
        for (size_t i = 0; i < part->mesh.vertex_count; i++) {
            rg_vec3 p = rg_pose_apply(poses[part->body], part->mesh.vertices_m[i]);
            low = rg_vec(rg_min(low.x, p.x), rg_min(low.y, p.y), rg_min(low.z, p.z));
            high = rg_vec(rg_max(high.x, p.x), rg_max(high.y, p.y), rg_max(high.z, p.z));
        }
    subject->low_m = low;
    subject->high_m = high;
}

static bool settle(rg_subject *subject, rg_error *err)
{
    rg_run *run = subject->run;
    if (!run && !subject->own_site && !(subject->own_site = rg_site_plane(0, 0, err)))
        return false;
    subject->site = run ? run->site : subject->own_site;
    subject->vehicle = run ? run->vehicle : subject->own_vehicle;
    subject->duration_s = run ? run->duration_s : 0;

    rg_extent extent = rg_site_extent(subject->site);
    rg_vec3 at = {(extent.x_min_m + extent.x_max_m) / 2, (extent.y_min_m + extent.y_max_m) / 2, 0};
    if (subject->vehicle) {
        rg_moment start;
        if (!rg_subject_at(subject, 0, &start, err))
            return false;
        at = start.frame.position_m;
        measure_vehicle(subject);
    }
    rg_ground ground;
    rg_site_ground(subject->site, at.x, at.y, &ground);
    subject->origin_m = rg_vec(at.x, at.y, ground.z_m);
    return true;
}

bool rg_subject_open(rg_subject *subject, rg_context *context, const char *name, rg_error *err)
{
    *subject = (rg_subject){0};
    const char *folder = rg_catalog_find("sites", name) ? "sites" : "vehicles";
    rg_input input;
    if (!rg_input_open_named(&input, context, folder, name, "a run, vehicle or site", err))
        return false;
    subject->name = input.name;
    bool ok = (rg_input_is_hdf5(&input) ? open_stored : open_described)(subject, &input, err);
    rg_input_close(&input);
    return ok && settle(subject, err);
}

void rg_subject_close(rg_subject *subject)
{
    if (subject->run)
        rg_run_free(subject->run);
    if (subject->own_vehicle)
        rg_vehicle_free(subject->own_vehicle);
    if (subject->own_site)
        rg_site_free(subject->own_site);
    if (subject->store)
        rg_store_free(subject->store);
    *subject = (rg_subject){0};
}

bool rg_subject_at(const rg_subject *subject, double time_s, rg_moment *moment, rg_error *err)
{
    *moment = (rg_moment){.frame = {.time_s = time_s, .orientation.w = 1}};
    rg_frame *frame = &moment->frame;
    if (subject->run && !rg_run_frame_at(subject->run, time_s, frame, err))
        return false;
    rg_pose chassis = {rg_rotation_from_quat(frame->orientation), frame->position_m};
    if (subject->vehicle)
        rg_vehicle_pose(subject->vehicle, chassis, frame->angles_rad, moment->poses);
    return true;
}

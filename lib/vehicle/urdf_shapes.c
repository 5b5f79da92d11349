/* The shapes of URDF links, and what they say of a wheel's size. */
#include "vehicle/urdf_private.h"

#include "mesh/solids.h"
#include "vehicle/files_private.h"
#include "vehicle/stl.h"

#include <string.h>
#include <unistd.h>

enum { PACKAGE_LEVELS = 4 };

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* A mesh's path from the URDF file's folder. With no ROS to ask, package://NAME/PATH is looked
 * for as PATH and as NAME/PATH, in that folder and the few above it. */
static const char *locate(rg_urdf *urdf, const char *uri, rg_error *err)
{
    const char *package = after_prefix(uri, "package://"), *file = after_prefix(uri, "file://");
    const char *within = package ? strchr(package, '/') : NULL;
    if (!within)
        return file ? file : uri;
    char name[RG_PATH_SIZE], path[RG_PATH_SIZE];
    for (int i = 0; i < 2 * PACKAGE_LEVELS; i++) {
        snprintf(name, sizeof name, "%.*s%s", i / 2 * (int)strlen("../"), "../../../",
                 i % 2 ? package : within + 1);
        if (access(rg_path_beside(urdf->path, name, path), F_OK) == 0)
            return rg_arena_text(&urdf->arena, name, err);
    }
    return within + 1;
}

static bool read_mesh(rg_urdf *urdf, const rg_xml *mesh, rg_urdf_shape *shape, rg_error *err)
{
    const char *uri = rg_xml_attribute(mesh, "filename"), *dot = uri ? strrchr(uri, '.') : NULL;
    if (!uri || strpbrk(uri, "\"\n\r"))
        return rg_fail_urdf(urdf, mesh, err, "<mesh> needs a filename, with no quote in it");
    if (dot && rg_name_equal(dot, ".stl"))
        return (shape->file = locate(urdf, uri, err));
    char *what = rg_arena_printf(&urdf->arena, err, "a mesh that is not STL (%.80s)", uri);
    if (what) {
        rg_message_tidy(what);
        rg_urdf_ignore(urdf, mesh, what);
    }
    shape->shape = RG_SHAPE_FRAME;
    return what;
}

/* What is not supported becomes a frame. */
static bool read_geometry(rg_urdf *urdf, rg_urdf_shape *shape, rg_error *err)
{
    const rg_xml *geometry = rg_xml_child(shape->element, "geometry");
    const rg_xml *solid = geometry ? geometry->children : NULL;
    double size[3] = {NAN, NAN, NAN};
    bool ok = true;
    if (!solid)
        return rg_fail_urdf(urdf, shape->element, err, "<%s> needs a <geometry> with a shape in it",
                            shape->element->tag);
    if (rg_xml_is(solid, "box")) {
        shape->shape = RG_SHAPE_BOX;
        ok = rg_urdf_numbers(urdf, solid, "size", size, 3, err);
    } else if (rg_xml_is(solid, "cylinder") || rg_xml_is(solid, "sphere")) {
        shape->shape = rg_xml_is(solid, "sphere") ? RG_SHAPE_SPHERE : RG_SHAPE_CYLINDER;
        ok = rg_urdf_numbers(urdf, solid, "radius", size, 1, err);
        size[1] = size[0] *= 2;
        size[2] = shape->shape == RG_SHAPE_SPHERE ? size[0] : NAN;
        ok = ok && rg_urdf_numbers(urdf, solid, "length", &size[2], 1, err);
    } else if (rg_xml_is(solid, "mesh")) {
        shape->shape = RG_SHAPE_MESH;
        size[0] = size[1] = size[2] = 1;
        ok = rg_urdf_numbers(urdf, solid, "scale", size, 3, err) &&
             read_mesh(urdf, solid, shape, err);
    } else {
        shape->shape = RG_SHAPE_FRAME;
        rg_urdf_ignore(urdf, solid, solid->tag);
    }
    shape->size_m = rg_vec(size[0], size[1], size[2]);
    if (ok && shape->shape != RG_SHAPE_MESH && (size[0] <= 0 || size[1] <= 0 || size[2] <= 0))
        return rg_fail_urdf(urdf, solid, err, "the sizes of a <%s> must be above 0", solid->tag);
    return ok;
}

bool rg_urdf_read_shapes(rg_urdf *urdf, rg_urdf_link *link, rg_error *err)
{
    for (const rg_xml *e = link->element->children; e; e = e->next) {
        if (!rg_xml_is(e, "visual") && !rg_xml_is(e, "collision"))
            continue;
        rg_urdf_shape shape = {e, link};
        if (!rg_urdf_origin(urdf, e, &shape.pose, err) || !read_geometry(urdf, &shape, err))
            return false;
        shape.pose = rg_pose_mul(link->pose, shape.pose);
        rg_urdf_shape **end =
            rg_xml_is(e, "visual") ? &link->body->visuals : &link->body->collisions;
        for (size_t count = 0; *end; end = &(*end)->next)
            if (++count == RG_MAX_PARTS)
                return rg_fail_urdf(urdf, e, err, "more than the limit of %d shapes", RG_MAX_PARTS);
        if (shape.shape != RG_SHAPE_FRAME &&
            !(*end = rg_arena_copy(&urdf->arena, &shape, 1, sizeof shape, err)))
            return false;
    }
    return true;
}

/* Adds a box or an STL mesh, seen from `frame`. */
static bool add_outline(const rg_urdf *urdf, const rg_urdf_shape *shape, rg_pose frame,
                        rg_mesh *outline, rg_error *err)
{
    char path[RG_PATH_SIZE];
    rg_context context = {0};
    rg_input input = {0};
    rg_mesh unit = {0};
    rg_pose pose = rg_pose_mul(rg_pose_inverse(frame), shape->pose);
    pose.rotation = rg_mat3_mul(pose.rotation, rg_mat3_diagonal(shape->size_m));
    const bool ok = (shape->file ? rg_input_open(&input, &context,
                                                 rg_path_beside(urdf->path, shape->file, path),
                                                 "an STL mesh", err) &&
                                       rg_stl_read(&input, &unit, err)
                                 : rg_mesh_add_box(&unit, rg_vec(1, 1, 1), 0, 1, err)) &&
                    rg_mesh_append(outline, &unit, pose, err);
    rg_input_close(&input);
    rg_mesh_free(&unit);
    return ok || rg_fail_at(err, "%s:%zu", urdf->name, shape->element->line);
}

/* From all that the shapes sweep out as they turn, grousers included. */
static bool measure_outline(const rg_urdf *urdf, rg_urdf_link *body, const rg_urdf_shape *shapes,
                            bool *round, rg_error *err)
{
    const double least_share = 0.85; /* of the radius that a wheel reaches in each direction */
    const rg_pose frame = {rg_rotation_to_axis(body->axis), body->pose.origin_m};
    rg_mesh outline = {0};
    bool ok = true;
    for (const rg_urdf_shape *shape = shapes; ok && shape; shape = shape->next)
        ok = (shape->shape != RG_SHAPE_BOX && !shape->file) ||
             add_outline(urdf, shape, frame, &outline, err);
    if (ok && outline.vertex_count) {
        rg_vec3 low, high;
        rg_mesh_bounds(&outline, &low, &high);
        body->radius_m = 0;
        for (size_t i = 0; i < outline.vertex_count; i++)
            body->radius_m =
                rg_max(body->radius_m, hypot(outline.vertices_m[i].x, outline.vertices_m[i].y));
        body->width_m = high.z - low.z;
        body->centre_m = rg_add_scaled(frame.origin_m, body->axis, (low.z + high.z) / 2);
        body->with_grousers = true;
        *round =
            rg_min(rg_min(high.x, high.y), -rg_max(low.x, low.y)) > least_share * body->radius_m;
    }
    rg_mesh_free(&outline);
    return ok;
}

/* The largest cylinder or sphere that turns true about the body's axis, or NULL. */
static const rg_urdf_shape *find_rim(const rg_urdf_link *body, const rg_urdf_shape *shapes)
{
    const double least_cosine = 0.99, most_runout = 0.05;
    const rg_urdf_shape *rim = NULL;
    for (const rg_urdf_shape *s = shapes; s; s = s->next) {
        const rg_vec3 off_axis =
            rg_cross(rg_sub(s->pose.origin_m, body->pose.origin_m), body->axis);
        const bool coaxial = s->shape == RG_SHAPE_CYLINDER &&
                             fabs(rg_dot(s->pose.rotation.z, body->axis)) > least_cosine;
        if ((coaxial || s->shape == RG_SHAPE_SPHERE) &&
            rg_length(off_axis) < most_runout * s->size_m.x &&
            (!rim || s->size_m.x > rim->size_m.x))
            rim = s;
    }
    return rim;
}

bool rg_urdf_measure_wheel(const rg_urdf *urdf, rg_urdf_link *body, bool *round, rg_error *err)
{
    const double most_hub_share = 0.6; /* a smaller cylinder within a mesh is not the rim */
    const rg_urdf_shape *const choices[] = {body->collisions, body->visuals};
    *round = false;
    body->radius_m = body->width_m = NAN;
    for (size_t i = 0; !*round && i < RG_COUNT(choices); i++) {
        const rg_urdf_shape *rim = find_rim(body, choices[i]);
        if (!measure_outline(urdf, body, choices[i], round, err))
            return false;
        if (!rim || (*round && rim->size_m.x / 2 < most_hub_share * body->radius_m))
            continue;
        const double along_m = rg_dot(rg_sub(rim->pose.origin_m, body->pose.origin_m), body->axis);
        body->radius_m = rim->size_m.x / 2;
        body->width_m = rim->shape == RG_SHAPE_SPHERE ? body->radius_m : rim->size_m.z;
        body->centre_m = rg_add_scaled(body->pose.origin_m, body->axis, along_m);
        body->with_grousers = false;
        *round = true;
    }
    return true;
}

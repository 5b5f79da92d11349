#include "mesh/solids.h"

#include "base/units.h"

/* Twice the area, positive anticlockwise. */
static double turn(rg_vec2 a, rg_vec2 b, rg_vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool crosses_itself(const rg_vec2 *outline, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 2; j < count; j++) {
            const rg_vec2 a = outline[i], b = outline[i + 1];
            const rg_vec2 c = outline[j], d = outline[(j + 1) % count];
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
                return true;
        }
    return false;
}

/* Copies an outline so that it runs anticlockwise with no point repeated. Returns its count, or
 * 0 if it bounds nothing. */
static size_t tidy_outline(const rg_vec2 *outline, size_t count, rg_vec2 tidy[RG_MAX_OUTLINE],
                           rg_error *err)
{
    if (count > RG_MAX_OUTLINE)
        return rg_fail(err, "the outline has more than the limit of %d points", RG_MAX_OUTLINE);
    double area = 0;
    for (size_t i = 2; i < count; i++)
        area += turn(outline[0], outline[i - 1], outline[i]);
    if (crosses_itself(outline, count))
        return rg_fail(err, "the outline crosses itself");
    if (area == 0)
        return rg_fail(err, "the outline encloses no area");
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t at = area > 0 ? i : count - 1 - i;
        const rg_vec2 next = outline[(at + 1) % count];
        if (outline[at].x != next.x || outline[at].y != next.y)
            tidy[kept++] = outline[at];
    }
    return kept;
}

static bool is_ear(const rg_vec2 *outline, const uint32_t *left, size_t count, size_t tip)
{
    const rg_vec2 a = outline[left[(tip + count - 1) % count]], b = outline[left[tip]];
    const rg_vec2 c = outline[left[(tip + 1) % count]];
    for (size_t i = 2; i + 1 < count; i++) {
        const rg_vec2 p = outline[left[(tip + i) % count]];
        if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0)
            return false;
    }
    return turn(a, b, c) > 0;
}

/* Closes the two rings that start at `bottom` and `top`, by clipping ears off their outline. */
static bool add_caps(rg_mesh *mesh, const rg_vec2 *outline, size_t count, uint32_t bottom,
                     uint32_t top, rg_error *err)
{
    uint32_t left[RG_MAX_OUTLINE];
    for (size_t i = 0; i < count; i++)
        left[i] = (uint32_t)i;
    for (; count >= 3; count--) {
        size_t tip = 0;
        while (tip < count && !is_ear(outline, left, count, tip))
            tip++;
        if (tip == count)
            return rg_fail(err, "the outline touches itself");
        const uint32_t a = left[(tip + count - 1) % count], b = left[tip];
        const uint32_t c = left[(tip + 1) % count];
        rg_mesh_add_triangle(mesh, top + a, top + b, top + c);
        rg_mesh_add_triangle(mesh, bottom + a, bottom + c, bottom + b);
        for (size_t i = tip; i + 1 < count; i++)
            left[i] = left[i + 1];
    }
    return true;
}

static bool reserve_rings(rg_mesh *mesh, size_t rings, size_t count, rg_error *err)
{
    return rg_mesh_reserve(mesh, rings * count, 2 * rings * count, err);
}

/* Skins and caps the last vertices of the mesh: `rings` rings, each shaped like `outline`. */
static bool skin_rings(rg_mesh *mesh, size_t rings, const rg_vec2 *outline, size_t count,
                       rg_error *err)
{
    const uint32_t step = (uint32_t)count, top = (uint32_t)mesh->vertex_count - step;
    const uint32_t bottom = (uint32_t)(mesh->vertex_count - rings * count);
    for (uint32_t ring = bottom; ring < top; ring += step)
        for (uint32_t i = 0; i < step; i++) {
            const uint32_t a = ring + i, b = ring + (i + 1) % step;
            /* Opposite faces fold along parallel diagonals, so a twist leaves the volume true. */
            const bool first_half = 2 * i < step;
            rg_mesh_add_triangle(mesh, a, b, (first_half ? b : a) + step);
            rg_mesh_add_triangle(mesh, first_half ? a : b, b + step, a + step);
        }
    return add_caps(mesh, outline, count, bottom, top, err);
}

static void add_ring(rg_mesh *mesh, const rg_vec2 *outline, size_t count, double scale, double z_m)
{
    for (size_t i = 0; i < count; i++)
        rg_mesh_add_vertex(mesh, rg_vec(scale * outline[i].x, scale * outline[i].y, z_m));
}

bool rg_mesh_add_prism(rg_mesh *mesh, const rg_vec2 *outline_m, size_t count, double length_m,
                       double taper, rg_error *err)
{
    rg_vec2 outline[RG_MAX_OUTLINE];
    count = tidy_outline(outline_m, count, outline, err);
    if (!count || !reserve_rings(mesh, 2, count, err))
        return false;
    add_ring(mesh, outline, count, 1, -length_m / 2);
    add_ring(mesh, outline, count, taper, length_m / 2);
    return skin_rings(mesh, 2, outline, count, err);
}

enum { OCTAGON = 8 };

static void cut_corners(double x, double y, double cut, rg_vec2 outline[OCTAGON])
{
    const rg_vec2 half[] = {{x, cut - y}, {x, y - cut}, {x - cut, y}, {cut - x, y}};
    for (size_t i = 0; i < RG_COUNT(half); i++) {
        outline[i] = half[i];
        outline[i + RG_COUNT(half)] = (rg_vec2){-half[i].x, -half[i].y};
    }
}

bool rg_mesh_add_box(rg_mesh *mesh, rg_vec3 size_m, double chamfer_m, double taper, rg_error *err)
{
    const double x = size_m.x / 2, y = size_m.y / 2, z = size_m.z / 2;
    if (chamfer_m == 0)
        return rg_mesh_add_prism(mesh, (rg_vec2[]){{x, y}, {-x, y}, {-x, -y}, {x, -y}}, 4, size_m.z,
                                 taper, err);
    /* An end face is the waist moved in by the chamfer, which shortens its cut corners. */
    const double end_cut_m = (sqrt(2) - 1) * chamfer_m;
    if (chamfer_m + end_cut_m >= rg_min(x, y) || chamfer_m >= z)
        return rg_fail(err, "a chamfer of %g m is too large for the box", chamfer_m);
    rg_vec2 waist[OCTAGON], end[OCTAGON];
    cut_corners(x, y, chamfer_m, waist);
    cut_corners(x - chamfer_m, y - chamfer_m, end_cut_m, end);
    const double heights_m[] = {-z, chamfer_m - z, z - chamfer_m, z};
    if (!reserve_rings(mesh, RG_COUNT(heights_m), OCTAGON, err))
        return false;
    for (size_t i = 0; i < RG_COUNT(heights_m); i++)
        add_ring(mesh, fabs(heights_m[i]) == z ? end : waist, OCTAGON,
                 rg_lerp(1, taper, (heights_m[i] + z) / size_m.z), heights_m[i]);
    return skin_rings(mesh, RG_COUNT(heights_m), end, OCTAGON, err);
}

bool rg_mesh_add_lathe(rg_mesh *mesh, const rg_vec2 *outline_m, size_t count, size_t segments,
                       rg_error *err)
{
    rg_vec2 outline[RG_MAX_OUTLINE];
    uint32_t rings[RG_MAX_OUTLINE];
    count = tidy_outline(outline_m, count, outline, err);
    if (!count || !reserve_rings(mesh, count, segments, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (outline[i].x < 0)
            return rg_fail(err, "the outline has a negative radius, %g m", outline[i].x);
        rings[i] = (uint32_t)mesh->vertex_count;
        for (size_t k = 0; k < (outline[i].x > 0 ? segments : 1); k++) {
            const double angle_rad = 2 * RG_PI * (double)k / (double)segments;
            rg_mesh_add_vertex(mesh, rg_vec(outline[i].x * cos(angle_rad),
                                            outline[i].x * sin(angle_rad), outline[i].y));
        }
    }
    for (size_t i = 0; i < count; i++) {
        /* A ring on the axis is one vertex, so its step is 0. */
        const size_t j = (i + 1) % count;
        const uint32_t a = rings[i], a_step = outline[i].x > 0;
        const uint32_t b = rings[j], b_step = outline[j].x > 0;
        for (uint32_t k = 0; k < segments; k++) {
            const uint32_t next = (k + 1) % (uint32_t)segments;
            if (a_step)
                rg_mesh_add_triangle(mesh, a + k, a + next, b + b_step * next);
            if (b_step)
                rg_mesh_add_triangle(mesh, a + a_step * k, b + next, b + k);
        }
    }
    return true;
}

bool rg_mesh_add_cylinder(rg_mesh *mesh, double radius_m, double inner_radius_m, double length_m,
                          double taper, size_t segments, rg_error *err)
{
    if (inner_radius_m >= radius_m)
        return rg_fail(err, "the inner radius, %g m, must be less than the radius, %g m",
                       inner_radius_m, radius_m);
    const double z = length_m / 2;
    const rg_vec2 outline[] = {
        {inner_radius_m, -z}, {radius_m, -z}, {taper * radius_m, z}, {taper * inner_radius_m, z}};
    return rg_mesh_add_lathe(mesh, outline, RG_COUNT(outline), segments, err);
}

bool rg_mesh_add_sphere(rg_mesh *mesh, double radius_m, size_t segments, rg_error *err)
{
    rg_vec2 outline[RG_MAX_OUTLINE];
    const size_t steps = (size_t)rg_clamp((double)segments / 2, 2, RG_MAX_OUTLINE - 2);
    for (size_t i = 0; i <= steps; i++) {
        const double angle_rad = RG_PI * (double)i / (double)steps;
        outline[i] =
            (rg_vec2){i < steps ? radius_m * sin(angle_rad) : 0, -radius_m * cos(angle_rad)};
    }
    return rg_mesh_add_lathe(mesh, outline, steps + 1, segments, err);
}

bool rg_mesh_add_helix(rg_mesh *mesh, const rg_helix *helix, size_t segments, rg_error *err)
{
    const double rise_m = helix->length_m - helix->thickness_m, turns = rise_m / helix->pitch_m;
    if (helix->inner_radius_m <= 0 || helix->inner_radius_m >= helix->radius_m)
        return rg_fail(err, "a helix needs an inner radius between 0 and its radius");
    if (rise_m <= 0 || helix->thickness_m >= helix->pitch_m)
        return rg_fail(err, "a helix must be thinner than its pitch and its length");
    const size_t steps = (size_t)rg_min(ceil(turns * (double)segments), RG_MAX_TRIANGLES);
    /* As (z, radius), which is anticlockwise seen from further along. */
    const rg_vec2 section[] = {{0, helix->inner_radius_m},
                               {helix->thickness_m, helix->inner_radius_m},
                               {helix->thickness_m, helix->radius_m},
                               {0, helix->radius_m}};
    if (!reserve_rings(mesh, steps + 1, RG_COUNT(section), err))
        return false;
    for (size_t k = 0; k <= steps; k++) {
        const double share = (double)k / (double)steps, angle_rad = 2 * RG_PI * turns * share;
        const double c = cos(angle_rad), s = sin(angle_rad);
        const double z_m = share * rise_m - helix->length_m / 2;
        for (size_t i = 0; i < RG_COUNT(section); i++)
            rg_mesh_add_vertex(mesh,
                               rg_vec(section[i].y * c, section[i].y * s, z_m + section[i].x));
    }
    return skin_rings(mesh, steps + 1, section, RG_COUNT(section), err);
}

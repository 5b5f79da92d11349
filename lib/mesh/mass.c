/* A solid is the signed sum of the tetrahedra between its faces and any one point. Taking that
 * point on the mesh keeps precision far from the origin. */
#include "mesh/mesh.h"

static rg_mat3 add_scaled(rg_mat3 a, rg_mat3 b, double factor)
{
    return (rg_mat3){rg_add_scaled(a.x, b.x, factor), rg_add_scaled(a.y, b.y, factor),
                     rg_add_scaled(a.z, b.z, factor)};
}

static rg_mat3 outer_square(rg_vec3 a)
{
    return (rg_mat3){rg_scale(a, a.x), rg_scale(a, a.y), rg_scale(a, a.z)};
}

static double trace(rg_mat3 m)
{
    return m.x.x + m.y.y + m.z.z;
}

/* From the second moment, the integral of r r^T dm. */
static rg_mat3 inertia_of(rg_mat3 moment)
{
    const double sum = trace(moment);
    return add_scaled(rg_mat3_diagonal(rg_vec(sum, sum, sum)), moment, -1);
}

static rg_mat3 tetrahedron(const rg_mesh *mesh, size_t triangle)
{
    const rg_vec3 *v = mesh->vertices_m;
    const uint32_t *t = mesh->triangles[triangle];
    return (rg_mat3){rg_sub(v[t[0]], v[0]), rg_sub(v[t[1]], v[0]), rg_sub(v[t[2]], v[0])};
}

double rg_mesh_volume(const rg_mesh *mesh)
{
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        sum += rg_mat3_determinant(tetrahedron(mesh, i));
    return sum / 6;
}

/* With edges a, b, c from the apex and s their sum, a tetrahedron of volume V has the first moment
 * V s / 4 and the second moment V (aa' + bb' + cc' + ss') / 20. */
rg_mass rg_mesh_mass(const rg_mesh *mesh, double mass_kg)
{
    double volume = 0;
    rg_vec3 first = {0};
    rg_mat3 second = {0};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const rg_mat3 edges = tetrahedron(mesh, i);
        const double piece = rg_mat3_determinant(edges);
        const rg_vec3 sum = rg_add(rg_add(edges.x, edges.y), edges.z);
        volume += piece;
        first = rg_add_scaled(first, sum, piece);
        second = add_scaled(second, rg_mat3_mul(edges, rg_mat3_transpose(edges)), piece);
        second = add_scaled(second, outer_square(sum), piece);
    }
    if (volume == 0)
        return (rg_mass){.mass_kg = mass_kg};
    const rg_vec3 centre = rg_scale(first, 1 / (4 * volume));
    rg_mat3 moment = add_scaled((rg_mat3){0}, second, mass_kg / (20 * volume));
    moment = add_scaled(moment, outer_square(centre), -mass_kg);
    return (rg_mass){mass_kg, rg_add(centre, mesh->vertices_m[0]), inertia_of(moment)};
}

rg_mat3 rg_inertia_matrix(const double entries_kg_m2[6])
{
    const double *i = entries_kg_m2;
    return (rg_mat3){{i[0], i[3], i[4]}, {i[3], i[1], i[5]}, {i[4], i[5], i[2]}};
}

rg_mass rg_mass_move(rg_mass mass, rg_pose pose)
{
    const rg_mat3 turned = rg_mat3_mul(pose.rotation, mass.inertia_kg_m2);
    return (rg_mass){mass.mass_kg, rg_pose_apply(pose, mass.centre_m),
                     rg_mat3_mul(turned, rg_mat3_transpose(pose.rotation))};
}

/* About their common centre, two masses add the inertia of the reduced mass at their distance. */
rg_mass rg_mass_add(rg_mass a, rg_mass b)
{
    if (a.mass_kg == 0 || b.mass_kg == 0)
        return a.mass_kg == 0 ? b : a;
    const double total_kg = a.mass_kg + b.mass_kg;
    const rg_vec3 apart_m = rg_sub(b.centre_m, a.centre_m);
    return (rg_mass){total_kg, rg_add_scaled(a.centre_m, apart_m, b.mass_kg / total_kg),
                     add_scaled(add_scaled(a.inertia_kg_m2, b.inertia_kg_m2, 1),
                                inertia_of(outer_square(apart_m)),
                                a.mass_kg * b.mass_kg / total_kg)};
}

/* Sylvester's criterion. */
static bool is_positive_definite(rg_mat3 m)
{
    return m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.y.x && rg_mat3_determinant(m) > 0;
}

bool rg_mass_is_physical(const rg_mass *mass)
{
    const double slack = 1.01; /* a thin plate is at the limit, and its figures come rounded */
    const double half = slack * trace(mass->inertia_kg_m2) / 2;
    const rg_mat3 moment =
        add_scaled(rg_mat3_diagonal(rg_vec(half, half, half)), mass->inertia_kg_m2, -1);
    return mass->mass_kg > 0 && is_positive_definite(mass->inertia_kg_m2) &&
           is_positive_definite(moment);
}

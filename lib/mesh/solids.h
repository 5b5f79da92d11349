/* Solids, each added to a mesh as a closed, outward-facing shell. Their axis is z. */
#ifndef RG_MESH_SOLIDS_H
#define RG_MESH_SOLIDS_H

#include "mesh/mesh.h"

enum { RG_MAX_OUTLINE = 256 };

typedef struct {
    double x, y;
} rg_vec2;

/* Centred on the origin. Every edge is cut back by `chamfer_m`, and the top is `taper` times as
 * wide as the bottom. */
bool rg_mesh_add_box(rg_mesh *mesh, rg_vec3 size_m, double chamfer_m, double taper, rg_error *err);

/* A simple polygon in x and y, either way round, from -length / 2 to length / 2. */
bool rg_mesh_add_prism(rg_mesh *mesh, const rg_vec2 *outline_m, size_t count, double length_m,
                       double taper, rg_error *err);

/* A simple polygon of radius and z, either way round, turned about z. */
bool rg_mesh_add_lathe(rg_mesh *mesh, const rg_vec2 *outline_m, size_t count, size_t segments,
                       rg_error *err);

/* Centred on the origin; a tube if `inner_radius_m` is above 0. */
bool rg_mesh_add_cylinder(rg_mesh *mesh, double radius_m, double inner_radius_m, double length_m,
                          double taper, size_t segments, rg_error *err);

bool rg_mesh_add_sphere(rg_mesh *mesh, double radius_m, size_t segments, rg_error *err);

/* A flat strip between two radii that winds to the right, as an auger's flight does. */
typedef struct {
    double radius_m, inner_radius_m, length_m, pitch_m, thickness_m;
} rg_helix;

bool rg_mesh_add_helix(rg_mesh *mesh, const rg_helix *helix, size_t segments, rg_error *err);

#endif

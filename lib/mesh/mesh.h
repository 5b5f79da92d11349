/* Closed triangle meshes, and the mass properties of what they enclose. */
#ifndef RG_MESH_MESH_H
#define RG_MESH_MESH_H

#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

/* Starts as {0}. Corners run anticlockwise seen from outside. Faces share their vertices, sharp
 * edges too, so shading normals come from a crease angle. */
typedef struct {
    rg_vec3 *vertices_m;
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    size_t vertex_capacity, triangle_capacity;
} rg_mesh;

typedef struct {
    double mass_kg;
    rg_vec3 centre_m;
    rg_mat3 inertia_kg_m2; /* about the centre */
} rg_mass;

void rg_mesh_free(rg_mesh *mesh);

/* A unit normal for each corner of each triangle, averaged over the faces around it that meet at
 * less than `crease_rad`. */
bool rg_mesh_corner_normals(const rg_mesh *mesh, double crease_rad, rg_vec3 (*normals)[3],
                            rg_error *err);

#endif

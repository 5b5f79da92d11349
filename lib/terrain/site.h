/* A site: the undisturbed ground, its rocks and its zones of soil. Coordinates are the map's own,
 * with z up, and may lie hundreds of kilometres from the origin. A site never changes once built,
 * so threads may share it. */
#ifndef RG_TERRAIN_SITE_H
#define RG_TERRAIN_SITE_H

#include "base/vec.h"
#include "io/store.h"
#include "wheel/soil.h"

typedef struct rg_site rg_site;

/* From a description or a stored site, told apart by content. */
rg_site *rg_site_read(rg_input *input, rg_error *err);

/* The same by a built-in name, a path, or "-". */
rg_site *rg_site_load(rg_context *context, const char *name, rg_error *err);

/* An endless plane through the origin. A vehicle heading along x climbs `grade_rad`, and has the
 * ground rise to its left by `cross_slope_rad`. */
rg_site *rg_site_plane(double grade_rad, double cross_slope_rad, rg_error *err);

void rg_site_free(rg_site *site);

/* As the group "site", in a site file and a run file alike. */
void rg_site_put(const rg_site *site, rg_store *store);
rg_site *rg_site_get(rg_store *store, rg_error *err);

/* Whether it is one plane with no rocks. */
bool rg_site_is_plane(const rg_site *site);

/* A place on the ground, and a heading anticlockwise from x. */
typedef struct {
    double x_m, y_m, heading_rad;
} rg_place;

/* Where a drive starts unless told otherwise. */
rg_place rg_site_start(const rg_site *site);

typedef struct {
    double x_min_m, y_min_m, x_max_m, y_max_m;
} rg_extent;

/* The part that holds its features; an elevation model's edges. */
rg_extent rg_site_extent(const rg_site *site);

/* Height and slope are both continuous. */
typedef struct {
    double z_m;
    double slope_x, slope_y; /* dz/dx and dz/dy */
} rg_ground;

/* False past an elevation model's edge or in a hole of it. `ground` is filled in even then, with a
 * smooth continuation, for pictures. A described site has no edge. */
bool rg_site_ground(const rg_site *site, double x_m, double y_m, rg_ground *ground);

static inline rg_vec3 rg_ground_normal(rg_ground ground)
{
    return rg_normalize(rg_vec(-ground.slope_x, -ground.slope_y, 1));
}

/* A rigid ellipsoid. */
typedef struct {
    rg_pose pose;
    rg_vec3 radii_m;
} rg_rock;

/* Copies up to `most` of the rocks that may reach into `area`, always in the same order, and
 * returns how many there are. */
size_t rg_site_rocks(const rg_site *site, rg_extent area, rg_rock *rocks, size_t most);

/* Zones lie on top of the run's own soil. Returns the one at a place, or -1 where there is none. */
int rg_site_zone_at(const rg_site *site, double x_m, double y_m);
size_t rg_site_zone_count(const rg_site *site);
const rg_soil *rg_site_zone_soil(const rg_site *site, size_t zone);

#endif

/* What a site is made of. Everything but the elevation model is placed relative to the site's
 * origin, so that moving the origin changes nothing else. */
#ifndef RG_TERRAIN_SITE_PRIVATE_H
#define RG_TERRAIN_SITE_PRIVATE_H

#include "terrain/buckets_private.h"
#include "terrain/region_private.h"
#include "terrain/site.h"

enum { RG_MAX_FEATURES = 2000000, RG_MAX_ROUGHNESSES = 16, RG_MAX_ZONES = 1000 };

/* A crater's apron ends this many diameters from its centre. */
#define RG_CRATER_REACH 1.0

/* A rim is about a fifth as high as its crater is deep (Pike 1977). */
#define RG_RIM_PER_DEPTH 0.18

typedef struct {
    rg_extent extent;
    rg_vec3 origin_m;
} rg_site_frame;

typedef struct {
    double grade_rad, cross_slope_rad;
} rg_site_slope;

typedef struct {
    double x_m, y_m, diameter_m;
    double depth_m; /* from the rim's crest */
    double rim_m;   /* above the ground around */
} rg_crater;

typedef struct {
    double x_m, y_m, heading_rad;
    double length_m, width_m;
    double height_m; /* above the ground */
    double buried;   /* the share of its upright axis that is below the ground */
} rg_rock_spec;

typedef struct {
    double rms_m, wavelength_m, octaves, gain, seed;
} rg_roughness;

typedef struct {
    rg_region region;
    rg_soil soil;
    const char *soil_name;
} rg_zone;

#define RG_SEED_FIELD(record)                                                                      \
    RG_NUMBER(record, seed, "seed", "", 0, 1e15, 1, "picks one of all possible patterns",          \
              .flags = RG_FIELD_WHOLE)

extern const rg_field rg_site_frame_fields[], rg_site_slope_fields[], rg_site_start_fields[],
    rg_crater_fields[], rg_rock_fields[], rg_roughness_fields[], rg_region_fields[];

struct rg_site {
    rg_site_frame frame;
    rg_site_slope slope;
    rg_place start;
    rg_heights heights; /* {0} if it has none */
    rg_crater *craters;
    rg_rock_spec *rocks;
    rg_roughness *roughnesses;
    rg_zone *zones;
    size_t crater_count, rock_count, roughness_count, zone_count;
    size_t crater_capacity, rock_capacity, roughness_capacity, zone_capacity;
    rg_arena arena;
    /* Set by rg_site_finish(). */
    rg_ground plane;                           /* at the origin */
    double first_octave_m[RG_MAX_ROUGHNESSES]; /* RMS */
    rg_buckets crater_buckets, rock_buckets;
};

/* Level, with no features, and with no extent or start yet. */
rg_site *rg_site_create(rg_error *err);

/* Gives the site an extent and a start, where it has none. */
void rg_site_settle(rg_site *site);

/* Readies it for questions if `ok`, and frees it if not. Returns it or NULL. */
rg_site *rg_site_finish(rg_site *site, bool ok, rg_error *err);

/* Craters or rocks strewn at random: `density_per_m2` of them are wider than 1 m, and the number
 * wider than D falls as D to the power `exponent`. */
typedef struct {
    rg_region region;
    double density_per_m2, exponent, min_diameter_m, max_diameter_m, seed;
    double min_ratio, max_ratio; /* of a crater's depth, or a rock's height, to its diameter */
} rg_scatter;

extern const rg_field rg_crater_scatter_fields[], rg_rock_scatter_fields[];

typedef struct {
    rg_region *items;
    size_t count, capacity;
} rg_clearings;

bool rg_site_scatter_craters(rg_site *site, const rg_scatter *scatter,
                             const rg_clearings *clearings, rg_error *err);
bool rg_site_scatter_rocks(rg_site *site, const rg_scatter *scatter, const rg_clearings *clearings,
                           rg_error *err);

#endif

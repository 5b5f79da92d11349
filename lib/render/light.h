/* The Sun, the Earth, and how regolith returns their light. Radiance is counted as I/F: a white
 * Lambertian surface square to the Sun gives 1. */
#ifndef RG_RENDER_LIGHT_H
#define RG_RENDER_LIGHT_H

#include "base/field.h"
#include "base/units.h"
#include "base/vec.h"
#include "io/context.h"

#define RG_SUN_DIAMETER_RAD (0.53 * RG_DEGREE)
#define RG_EARTH_DIAMETER_RAD (1.9 * RG_DEGREE)

/* Linear RGB, of mature highland soil. */
#define RG_REGOLITH_ALBEDO ((rg_vec3){0.149, 0.142, 0.135})

/* Azimuths are anticlockwise from the map's x, as headings are. */
typedef struct {
    double sun_elevation_rad, sun_azimuth_rad;
    double earth_elevation_rad, earth_azimuth_rad;
    double exposure; /* in stops above the automatic one */
} rg_light;

/* The keys of a preset. None has a default, so as options they are NAN unless given. */
extern const rg_field rg_light_fields[];

/* Fills the members of `light` that are NAN from a preset: a name in data/lights, or a path. */
bool rg_light_complete(rg_light *light, rg_context *context, const char *preset, rg_error *err);

/* The preset alone. rg_catalog_list("lights", ...) names those that are built in. */
bool rg_light_load(rg_light *light, rg_context *context, const char *preset, rg_error *err);

/* Unit vectors toward them. */
rg_vec3 rg_light_sun(const rg_light *light);
rg_vec3 rg_light_earth(const rg_light *light);

/* What level ground of unit albedo typically returns, for that sine of the Sun's elevation. */
double rg_light_level_ground(double mu0);

/* What radiance is multiplied by before tone mapping, so that level ground comes out mid-grey. */
double rg_light_gain(const rg_light *light);

/* McEwen's (1991) Lunar-Lambert law, for unit albedo: from the cosines of incidence and emission,
 * and the weight L that the phase angle gives. */
static inline double rg_lunar_lambert(double mu0, double mu, double weight)
{
    return mu0 > 0 ? 2 * weight * mu0 / (mu0 + mu) + (1 - weight) * mu0 : 0;
}

static inline double rg_lunar_lambert_weight(double phase_rad)
{
    double a = phase_rad / RG_DEGREE;
    return rg_clamp(1 + a * (-0.019 + a * (2.42e-4 - 1.46e-6 * a)), 0, 1);
}

/* The tone curve, from exposed radiance to linear display light in 0..1. It is straight up to the
 * knee, so that measurements of the ground can be read from a picture. */
#define RG_TONE_KNEE 0.4
static inline double rg_tone(double exposed)
{
    double over = (exposed - RG_TONE_KNEE) / (1 - RG_TONE_KNEE);
    return over <= 0 ? exposed : RG_TONE_KNEE + (1 - RG_TONE_KNEE) * over / (1 + over);
}

static inline double rg_tone_inverse(double shown)
{
    double over = (shown - RG_TONE_KNEE) / (1 - RG_TONE_KNEE);
    return over <= 0 ? shown : RG_TONE_KNEE + (1 - RG_TONE_KNEE) * over / (1 - over);
}

#endif

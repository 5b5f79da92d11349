#include "render/light.h"

#include "io/ini.h"

#include <stddef.h>

/* Level ground is exposed to this, as seen from a typical camera. */
#define GROUND_GREY 0.15
#define TYPICAL_EMISSION_COSINE 0.35
#define TYPICAL_PHASE_RAD (70 * RG_DEGREE)
/* Under a lower Sun, slopes that face it would burn out. */
#define LOWEST_METERED_RAD (6 * RG_DEGREE)

const rg_field rg_light_fields[] = {
    RG_NUMBER(rg_light, sun_elevation_rad, "sun_elevation", "deg", -10, 90, NAN,
              "the Sun's height above the horizontal"),
    RG_NUMBER(rg_light, sun_azimuth_rad, "sun_azimuth", "deg", -360, 360, NAN,
              "where the Sun stands, anticlockwise from x"),
    RG_NUMBER(rg_light, earth_elevation_rad, "earth_elevation", "deg", -10, 90, NAN,
              "the Earth's height above the horizontal"),
    RG_NUMBER(rg_light, earth_azimuth_rad, "earth_azimuth", "deg", -360, 360, NAN,
              "where the Earth stands, anticlockwise from x"),
    RG_NUMBER(rg_light, exposure, "exposure", "", -10, 10, NAN,
              "stops brighter than the automatic exposure"),
    {0},
};

static void fill_gaps(rg_light *light, const rg_light *from)
{
    for (const rg_field *field = rg_light_fields; field->name; field++)
        if (isnan(rg_field_get(field, light)))
            rg_field_set(field, light, rg_field_get(field, from));
}

static bool bind_preset(const rg_ini *ini, rg_light *light, rg_error *err)
{
    for (size_t i = 0; i < ini->section_count; i++) {
        const rg_ini_section *section = &ini->sections[i];
        rg_light given;
        if (*section->kind && !rg_name_equal(section->kind, "light"))
            return rg_fail(err, "%s:%zu: a lighting preset has only [light], not [%.40s]",
                           ini->name, section->line, section->kind);
        if (!rg_ini_bind(ini, section, rg_light_fields, NULL, &given, err))
            return false;
        fill_gaps(light, &given);
    }
    return !isnan(light->sun_elevation_rad) ||
           rg_fail(err, "%s: needs sun_elevation_deg", ini->name);
}

bool rg_light_complete(rg_light *light, rg_context *context, const char *preset, rg_error *err)
{
    static const rg_light usual = {.sun_azimuth_rad = 100 * RG_DEGREE,
                                   .earth_elevation_rad = 6 * RG_DEGREE};
    rg_input input;
    rg_ini ini = {0};
    bool ok = rg_input_open_named(&input, context, "lights", preset, "a lighting preset", err) &&
              rg_ini_read(&ini, &input, err) && bind_preset(&ini, light, err);
    fill_gaps(light, &usual);
    rg_ini_free(&ini);
    rg_input_close(&input);
    return ok;
}

bool rg_light_load(rg_light *light, rg_context *context, const char *preset, rg_error *err)
{
    rg_fields_default(rg_light_fields, light);
    return rg_light_complete(light, context, preset, err);
}

static rg_vec3 direction(double elevation_rad, double azimuth_rad)
{
    return rg_vec(cos(elevation_rad) * cos(azimuth_rad), cos(elevation_rad) * sin(azimuth_rad),
                  sin(elevation_rad));
}

rg_vec3 rg_light_sun(const rg_light *light)
{
    return direction(light->sun_elevation_rad, light->sun_azimuth_rad);
}

rg_vec3 rg_light_earth(const rg_light *light)
{
    return direction(light->earth_elevation_rad, light->earth_azimuth_rad);
}

double rg_light_level_ground(double mu0)
{
    return rg_lunar_lambert(mu0, TYPICAL_EMISSION_COSINE,
                            rg_lunar_lambert_weight(TYPICAL_PHASE_RAD));
}

double rg_light_gain(const rg_light *light)
{
    double mu0 = sin(rg_max(light->sun_elevation_rad, LOWEST_METERED_RAD));
    return exp2(light->exposure) * GROUND_GREY /
           (RG_REGOLITH_ALBEDO.y * rg_light_level_ground(mu0));
}

#include "base/memory.h"
#include "render/texture_private.h"

#include <stdlib.h>

enum { SIDE = RG_TEXTURE_SIDE, MASK = SIDE - 1, TEXELS = SIDE * SIDE, LONGEST_SHADOW = 128 };

#define SHADOW_FILL 0.14     /* light in a tiny shadow, from the lit grains around, over the mean */
#define SHADOW_EDGE 0.25     /* texels of height over which a shadow comes on */
#define TYPICAL_EMISSION 0.6 /* flattens the response as the Lunar-Lambert law does */

static int at(int i, int j)
{
    return (j & MASK) * SIDE + (i & MASK);
}

/* Heights are in texels. `wavelength` is a power of two. */
static void add_noise(float *heights, int wavelength, double slope, uint64_t seed)
{
#pragma omp parallel for
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            heights[at(i, j)] +=
                (float)(slope * wavelength *
                        rg_mottle_tiled((i + 0.37) / wavelength, (j + 0.61) / wavelength,
                                        SIDE / wavelength - 1, seed));
}

static double lump(double r, double age)
{
    return (0.25 + 0.6 * age * age) * rg_max(0, 1 - r * r);
}

static double pit(double r, double age)
{
    double wear = sqrt(age);
    return rg_lerp(0.3, 0.04, wear) * rg_crater_profile(r, wear);
}

/* Radii follow the inverse square law, from `least` to `most` texels. */
static void scatter(float *heights, double (*profile)(double r, double age), int count,
                    double least, double most, uint64_t state)
{
    for (int n = 0; n < count; n++) {
        double x = SIDE * rg_random(&state), y = SIDE * rg_random(&state), age = rg_random(&state);
        double radius = least / sqrt(1 - (1 - least * least / (most * most)) * rg_random(&state));
        int reach = (int)(RG_CRATER_REACH * radius) + 1;
        for (int j = (int)y - reach; j <= (int)y + reach; j++)
            for (int i = (int)x - reach; i <= (int)x + reach; i++) {
                double r = sqrt((i - x) * (i - x) + (j - y) * (j - y)) / radius;
                heights[at(i, j)] += (float)(radius * profile(r, age));
            }
    }
}

static rg_rgb slopes(const float *heights, int i, int j)
{
    return (rg_rgb){heights[at(i + 1, j)] - heights[at(i - 1, j)],
                    heights[at(i, j + 1)] - heights[at(i, j - 1)]} /
           2;
}

/* Walks each row away from the Sun, carrying the height of the shadow's edge. */
static void light_channel(const float *heights, rg_rgb *texels, int channel)
{
    double sine = pow(0.2 * (channel + 1), 2), cosine = sqrt(1 - sine * sine), sum = 0;
    for (int j = 0; j < SIDE; j++) {
        double edge = -INFINITY;
        for (int i = SIDE + LONGEST_SHADOW; i-- > 0;) {
            double height = heights[at(i, j)];
            edge = rg_max(edge - sine / cosine, height);
            rg_rgb s = slopes(heights, i, j);
            double mu0 = rg_max(0, sine - s[0] * cosine) / sqrtf(1 + s[0] * s[0] + s[1] * s[1]);
            double lit =
                rg_max(0, 1 - (edge - height) / SHADOW_EDGE) * mu0 / (mu0 + TYPICAL_EMISSION);
            texels[at(i, j)][channel] = (float)lit;
            sum += i < SIDE ? lit : 0;
        }
    }
    for (int k = 0; k < TEXELS; k++)
        texels[k][channel] = (float)rg_lerp(texels[k][channel] * TEXELS / sum, 1, SHADOW_FILL);
}

static void light(const float *heights, rg_rgb *texels)
{
#pragma omp parallel for
    for (int channel = 0; channel < 4; channel++)
        light_channel(heights, texels, channel);
}

static void fill_clods(float *heights, rg_rgb *texels)
{
    for (int wavelength = 2; wavelength <= 16; wavelength *= 2)
        add_noise(heights, wavelength, 0.17 / sqrt(wavelength), (uint64_t)wavelength);
    scatter(heights, lump, 2600, 0.9, 4.5, 1);
    light(heights, texels);
    for (int k = 0; k < TEXELS; k++) { /* grains of glass and of anorthosite */
        uint64_t state = rg_hash_at(0, k, 0);
        texels[k] *= (float)(0.85 + 0.3 * rg_random(&state));
    }
}

static void fill_pits(float *heights, rg_rgb *texels)
{
    for (int wavelength = 2; wavelength <= 8; wavelength *= 2)
        add_noise(heights, wavelength, 0.035, (uint64_t)wavelength + 1);
    scatter(heights, pit, 2400, 1.3, 6, 2);
    scatter(heights, lump, 350, 0.8, 1.6, 3);
    light(heights, texels);
}

/* The tilt of the facet that holds a texel. Facets are the cells of a Voronoi pattern, `across` to
 * a side, each measuring distance along a direction of its own so that it comes out long. */
static rg_rgb facet_tilt(int i, int j, int across)
{
    const double elongation = 5;
    double x = (i + 0.5) * across / SIDE, y = (j + 0.5) * across / SIDE, nearest = INFINITY;
    rg_rgb tilt = {0};
    for (int k = 0; k < 9; k++) {
        int column = (int)x + k % 3 - 1, row = (int)y + k / 3 - 1;
        uint64_t h = rg_hash_at((uint64_t)across, column & (across - 1), row & (across - 1));
        double dx = column + (uint8_t)h / 256.0 - x, dy = row + (uint8_t)(h >> 8) / 256.0 - y;
        double u = (int8_t)(h >> 16) / 128.0, v = (int8_t)(h >> 24) / 128.0;
        double aside = u * dx + v * dy, distance = dx * dx + dy * dy + elongation * aside * aside;
        if (distance < nearest) {
            nearest = distance;
            tilt = (rg_rgb){(float)u, (float)v};
        }
    }
    return tilt;
}

/* A blanket billows, and has creases of several sizes. */
static void fill_foil(float *heights, rg_rgb *texels)
{
    add_noise(heights, 128, 0.09, 1);
#pragma omp parallel for
    for (int k = 0; k < TEXELS; k++) {
        int i = k % SIDE, j = k / SIDE;
        texels[k] = slopes(heights, i, j) + facet_tilt(i, j, 8) * 0.11F +
                    facet_tilt(i, j, 16) * 0.1F + facet_tilt(i, j, 64) * 0.07F;
    }
}

static bool bake(rg_texture *texture, void (*fill)(float *heights, rg_rgb *texels), rg_error *err)
{
    float *heights = rg_alloc(TEXELS, sizeof *heights, err);
    rg_rgb *texels = heights ? rg_alloc(TEXELS * 4 / 3, sizeof *texels, err) : NULL;
    if (texels)
        fill(heights, texels);
    free(heights);
    if (!(texture->levels[0] = texels))
        return false;
    for (size_t level = 1, side = SIDE; level < RG_TEXTURE_LEVELS; level++, side /= 2) {
        const rg_rgb *fine = texture->levels[level - 1];
        rg_rgb *coarse = texture->levels[level] = texture->levels[level - 1] + side * side;
        for (size_t j = 0; j < side; j += 2)
            for (size_t k = j * side; k < (j + 1) * side; k += 2)
                *coarse++ = (fine[k] + fine[k + 1] + fine[k + side] + fine[k + side + 1]) / 4;
    }
    return true;
}

bool rg_texture_bake_clods(rg_texture *texture, rg_error *err)
{
    return bake(texture, fill_clods, err);
}

bool rg_texture_bake_pits(rg_texture *texture, rg_error *err)
{
    return bake(texture, fill_pits, err);
}

bool rg_texture_bake_foil(rg_texture *texture, rg_error *err)
{
    return bake(texture, fill_foil, err);
}

void rg_texture_free(rg_texture *texture)
{
    free(texture->levels[0]);
    *texture = (rg_texture){0};
}

/* The small change of shading: colours as vectors, hashes and noise. */
#ifndef RG_RENDER_MATHS_PRIVATE_H
#define RG_RENDER_MATHS_PRIVATE_H

#include "base/units.h"
#include "base/vec.h"
#include "terrain/noise.h"

/* Linear red, green and blue and a spare; or a texel's four channels. */
typedef float rg_rgb __attribute__((vector_size(4 * sizeof(float))));

static inline rg_rgb rg_rgb_of(rg_vec3 colour)
{
    return (rg_rgb){(float)colour.x, (float)colour.y, (float)colour.z, 0};
}

static inline rg_rgb rg_grey(double value)
{
    return (rg_rgb){1, 1, 1, 0} * (float)value;
}

static inline rg_rgb rg_rgb_mix(rg_rgb from, rg_rgb to, double share)
{
    return from + (to - from) * (float)share;
}

static inline double rg_luminance(rg_rgb colour)
{
    return 0.2126F * colour[0] + 0.7152F * colour[1] + 0.0722F * colour[2];
}

static inline rg_vec3 rg_vec_of(const float xyz[3])
{
    return rg_vec(xyz[0], xyz[1], xyz[2]);
}

static inline void rg_vec_store(rg_vec3 a, float xyz[3])
{
    xyz[0] = (float)a.x;
    xyz[1] = (float)a.y;
    xyz[2] = (float)a.z;
}

static inline double rg_fraction(double value)
{
    return value - (double)rg_floor_index(value);
}

/* 0 up to `from`, 1 from `to` on, and smooth between. */
static inline double rg_ramp(double value, double from, double to)
{
    double t = rg_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* Gradient noise, within about +-0.7, with a lattice of 1. Unlike rg_noise_at() it spends
 * nothing on slopes, and it can repeat: every `mask` + 1, a power of two, or with -1 never. */
static inline double rg_mottle_tiled(double x, double y, int64_t mask, uint64_t seed)
{
    int64_t i = rg_floor_index(x), j = rg_floor_index(y);
    double u = x - (double)i, v = y - (double)j, corners[4];
    for (int k = 0; k < 4; k++) {
        uint64_t h = rg_hash_at(seed, (i + (k & 1)) & mask, (j + (k >> 1)) & mask);
        corners[k] = (int16_t)(h >> 48) * (u - (k & 1)) + (int16_t)(h >> 32) * (v - (k >> 1));
    }
    u = u * u * u * (10 + u * (6 * u - 15));
    v = v * v * v * (10 + v * (6 * v - 15));
    return rg_lerp(rg_lerp(corners[0], corners[1], u), rg_lerp(corners[2], corners[3], u), v) *
           0x1p-15;
}

static inline double rg_mottle(double x, double y, uint64_t seed)
{
    return rg_mottle_tiled(x, y, -1, seed);
}

/* Smooth over a solid, from three flat noises. */
static inline double rg_mottle_solid(rg_vec3 p, uint64_t seed)
{
    return 0.6 *
           (rg_mottle(p.x + 0.4 * p.z, p.y, seed) + rg_mottle(p.y + 0.4 * p.x, p.z, seed + 1) +
            rg_mottle(p.z + 0.4 * p.y, p.x, seed + 2));
}

/* Axes whose z is the unit vector `z` (Duff et al. 2017). */
static inline rg_mat3 rg_axes_about(rg_vec3 z)
{
    double sign = z.z < 0 ? -1 : 1, a = -1 / (sign + z.z), b = z.x * z.y * a;
    return (rg_mat3){
        {1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

/* A bowl of depth 1 with a raised rim at `r` 1, which ends at RG_CRATER_REACH. `wear` rounds the
 * rim, from 0 for a fresh crater to 1. */
#define RG_CRATER_REACH 2.0
static inline double rg_crater_profile(double r, double wear)
{
    const double rim = 0.22;
    double outward = rg_max(0, (RG_CRATER_REACH - r) / (RG_CRATER_REACH - 1));
    double bowl = r * r - 1 + rim, apron = rim * outward * outward * outward;
    double rounding = 0.12 + 0.6 * wear, overlap = rg_max(0, 1 - fabs(bowl - apron) / rounding);
    return rg_min(bowl, apron) - overlap * overlap * rounding / 4;
}

#endif

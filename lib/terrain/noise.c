#include "terrain/noise.h"

/* Of the blend below, with gradient components uniform from -1 to 1. */
#define RAW_RMS 0.17609

/* The plane that a lattice point contributes, at (u, v) from that point. */
static inline rg_noise corner(uint64_t hash, double u, double v)
{
    double slope_x = (int32_t)(hash >> 32), slope_y = (int32_t)hash;
    return (rg_noise){slope_x * u + slope_y * v, slope_x, slope_y};
}

static inline rg_noise blend(rg_noise a, rg_noise b, double share, double rate_x, double rate_y)
{
    double rise = b.value - a.value;
    return (rg_noise){a.value + share * rise,
                      a.slope_x + share * (b.slope_x - a.slope_x) + rate_x * rise,
                      a.slope_y + share * (b.slope_y - a.slope_y) + rate_y * rise};
}

static inline double fade(double t)
{
    return t * t * t * (t * (6 * t - 15) + 10);
}

static inline double fade_rate(double t)
{
    return 30 * (t * (t - 1)) * (t * (t - 1));
}

rg_noise rg_noise_at(uint64_t seed, double x, double y)
{
    int64_t i = rg_floor_index(x), j = rg_floor_index(y);
    double u = x - (double)i, v = y - (double)j, share = fade(u), rate = fade_rate(u);
    rg_noise south = blend(corner(rg_hash_at(seed, i, j), u, v),
                           corner(rg_hash_at(seed, i + 1, j), u - 1, v), share, rate, 0);
    rg_noise north = blend(corner(rg_hash_at(seed, i, j + 1), u, v - 1),
                           corner(rg_hash_at(seed, i + 1, j + 1), u - 1, v - 1), share, rate, 0);
    rg_noise sum = blend(south, north, fade(v), 0, fade_rate(v));
    const double scale = 0x1p-31 / RAW_RMS;
    return (rg_noise){scale * sum.value, scale * sum.slope_x, scale * sum.slope_y};
}

rg_noise rg_noise_octaves(uint64_t seed, double x, double y, int octaves, double gain)
{
    /* The turn of a 3-4-5 triangle and an odd shift keep the lattices from ever lining up. */
    const double turn_cos = 0.8, turn_sin = 0.6, shift = 0.381966;
    rg_noise sum = {0};
    double a = turn_cos, b = turn_sin, height = 1;
    for (int octave = 0; octave < octaves; octave++) {
        rg_noise layer = rg_noise_at(rg_hash(seed) + (uint64_t)octave, a * x + b * y + shift,
                                     a * y - b * x + shift * octave);
        sum.value += height * layer.value;
        sum.slope_x += height * (a * layer.slope_x - b * layer.slope_y);
        sum.slope_y += height * (b * layer.slope_x + a * layer.slope_y);
        double next_a = 2 * (a * turn_cos - b * turn_sin);
        b = 2 * (a * turn_sin + b * turn_cos);
        a = next_a;
        height *= gain;
    }
    return sum;
}

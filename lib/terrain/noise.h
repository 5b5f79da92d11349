/* Seeded hashes and noise. They use integer and plain floating-point arithmetic alone, so they give
 * the same bits on every machine, and they never repeat. */
#ifndef RG_TERRAIN_NOISE_H
#define RG_TERRAIN_NOISE_H

#include <stdint.h>

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t rg_hash(uint64_t key)
{
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9U;
    key = (key ^ key >> 27) * 0x94d049bb133111ebU;
    return key ^ key >> 31;
}

/* Of a lattice point. */
static inline uint64_t rg_hash_at(uint64_t seed, int64_t i, int64_t j)
{
    return rg_hash(seed + (uint64_t)i * 0x9e3779b97f4a7c15U + (uint64_t)j * 0xd1b54a32d192ed03U);
}

/* The next number of the stream that `state` seeds: uniform, from 0 up to but not including 1. */
static inline double rg_random(uint64_t *state)
{
    return (double)(rg_hash(*state += 0x9e3779b97f4a7c15U) >> 11) * 0x1p-53;
}

/* floor() as an index, without a call. `x` must be within 2^63. */
static inline int64_t rg_floor_index(double x)
{
    int64_t whole = (int64_t)x;
    return whole - (x < (double)whole);
}

typedef struct {
    double value;
    double slope_x, slope_y;
} rg_noise;

/* Gradient noise (Perlin 2002) on a lattice of unit cells: mean 0, RMS 1, continuous in curvature.
 * Its waves are about two cells long. */
rg_noise rg_noise_at(uint64_t seed, double x, double y);

/* The sum of `octaves` such layers, each turned against the last, half as long and `gain` times as
 * high. The first has an RMS of 1. */
rg_noise rg_noise_octaves(uint64_t seed, double x, double y, int octaves, double gain);

#endif

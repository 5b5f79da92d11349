/* Finds the few of many things that lie near a place: a square grid, hashed so that it is endless.
 */
#ifndef RG_TERRAIN_BUCKETS_PRIVATE_H
#define RG_TERRAIN_BUCKETS_PRIVATE_H

#include "base/memory.h"
#include "terrain/ground.h"
#include "terrain/noise.h"

typedef struct {
    double per_m; /* cells */
    size_t mask;
    uint32_t *starts, *items;
} rg_buckets;

/* Indices in rising order, each once. Things from other cells may be among them. */
typedef struct {
    const uint32_t *first, *end;
} rg_bucket;

typedef rg_extent rg_bounds_function(const void *things, size_t index);

bool rg_buckets_build(rg_buckets *buckets, const void *things, size_t count,
                      rg_bounds_function *bounds, rg_arena *arena, rg_error *err);

static inline int64_t rg_buckets_cell(const rg_buckets *buckets, double coordinate_m)
{
    return rg_floor_index(coordinate_m * buckets->per_m);
}

/* Cells along x stay neighbours in memory. */
static inline size_t rg_buckets_slot(const rg_buckets *buckets, int64_t i, int64_t j)
{
    return ((uint64_t)i + ((uint64_t)j * 0x9e3779b97f4a7c15U >> 32)) & buckets->mask;
}

static inline rg_bucket rg_buckets_at(const rg_buckets *buckets, int64_t i, int64_t j)
{
    const uint32_t *start = buckets->starts + rg_buckets_slot(buckets, i, j);
    return (rg_bucket){buckets->items + start[0], buckets->items + start[1]};
}

#endif

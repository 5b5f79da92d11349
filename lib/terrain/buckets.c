#include "terrain/buckets_private.h"

#include <stdlib.h>

/* Cells are as small as this many entries allow. More are quicker to search and slower to build. */
enum { ENTRIES_PER_THING = 8, SPARE_ENTRIES = 1 << 14 };

typedef struct {
    const void *things;
    size_t count;
    rg_bounds_function *bounds;
} collection;

static double entries_needed(const rg_buckets *buckets, const collection *all)
{
    double entries = 0;
    for (size_t k = 0; k < all->count; k++) {
        rg_extent e = all->bounds(all->things, k);
        entries +=
            (double)(rg_buckets_cell(buckets, e.x_max_m) - rg_buckets_cell(buckets, e.x_min_m) +
                     1) *
            (double)(rg_buckets_cell(buckets, e.y_max_m) - rg_buckets_cell(buckets, e.y_min_m) + 1);
    }
    return entries;
}

/* Counts each thing into its slots' `starts`; or with `filling`, lists it from there backward. */
static void distribute(rg_buckets *buckets, const collection *all, uint32_t *latest, bool filling)
{
    for (uint32_t k = (uint32_t)all->count; k-- > 0;) {
        rg_extent e = all->bounds(all->things, k);
        int64_t east = rg_buckets_cell(buckets, e.x_max_m),
                north = rg_buckets_cell(buckets, e.y_max_m);
        uint32_t stamp = 2 * k + 2 + filling;
        for (int64_t j = rg_buckets_cell(buckets, e.y_min_m); j <= north; j++)
            for (int64_t i = rg_buckets_cell(buckets, e.x_min_m); i <= east; i++) {
                size_t slot = rg_buckets_slot(buckets, i, j);
                if (latest[slot] == stamp)
                    continue;
                latest[slot] = stamp;
                if (filling)
                    buckets->items[--buckets->starts[slot]] = k;
                else
                    buckets->starts[slot]++;
            }
    }
}

bool rg_buckets_build(rg_buckets *buckets, const void *things, size_t count,
                      rg_bounds_function *bounds, rg_arena *arena, rg_error *err)
{
    collection all = {things, count, bounds};
    *buckets = (rg_buckets){.per_m = 2};
    double entries;
    while ((entries = entries_needed(buckets, &all)) >
           (double)(ENTRIES_PER_THING * count + SPARE_ENTRIES))
        buckets->per_m /= 2;
    size_t slots = 1;
    while ((double)slots < entries)
        slots *= 2;
    buckets->mask = slots - 1;

    uint32_t *latest = rg_alloc(slots, sizeof *latest, err);
    bool ok = latest &&
              (buckets->starts = rg_arena_alloc(arena, slots + 1, sizeof(uint32_t), err)) &&
              (buckets->items = rg_arena_alloc(arena, (size_t)entries + 1, sizeof(uint32_t), err));
    if (ok) {
        distribute(buckets, &all, latest, false);
        for (size_t slot = 0; slot < slots; slot++)
            buckets->starts[slot + 1] += buckets->starts[slot];
        distribute(buckets, &all, latest, true);
    }
    free(latest);
    return ok;
}

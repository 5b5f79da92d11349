/* The inner loops, compiled once per instruction set from kernels_body_private.h. */
#ifndef RG_SURROGATE_KERNELS_PRIVATE_H
#define RG_SURROGATE_KERNELS_PRIVATE_H

#include "surrogate/pass_private.h"

#include <stdint.h>

/* The side of a tile: three of the widest vectors. */
#define RG_TILE ((size_t)24)

typedef struct {
    void (*answer)(const rg_network *network, const double *embedding, double *answers);
    void (*forward)(rg_pass *pass);
    void (*backward)(rg_pass *pass);
    /* tile += sign * transpose(a) * b, where a and b are `depth` rows of RG_TILE. */
    void (*multiply)(size_t depth, const double *a, const double *b, double sign, double *tile);
    /* part -= transpose(strip) * x, and x -= strip * part, for `depth` rows of RG_TILE. */
    void (*subtract_rows)(size_t depth, const double *strip, const double *x, double *part);
    void (*subtract_columns)(size_t depth, const double *strip, const double *part, double *x);
} rg_kernels;

extern const rg_kernels rg_kernels_portable, rg_kernels_avx2, rg_kernels_avx512;

const rg_kernels *rg_kernels_for(rg_isa isa);

/* Zeros that start on a cache line, so that no vector straddles two. */
static inline double *rg_vectors_alloc(rg_arena *arena, size_t count, rg_error *err)
{
    enum { CACHE_LINE = 64 };
    double *values =
        rg_arena_alloc(arena, count + CACHE_LINE / sizeof *values, sizeof *values, err);
    return values ? values + -(uintptr_t)values % CACHE_LINE / sizeof *values : NULL;
}

#endif

/* The inner loops, compiled once per instruction set from kernels_body_private.h. */
#ifndef RG_SURROGATE_KERNELS_PRIVATE_H
#define RG_SURROGATE_KERNELS_PRIVATE_H

#include "surrogate/network.h"

/* The side of a tile: three of the widest vectors. */
#define RG_TILE ((size_t)24)

typedef struct {
    void (*forward)(const rg_network *network, const double *embedding, rg_network_trace *trace,
                    double *outputs);
    void (*backward)(const rg_network *network, const rg_network_trace *trace,
                     const double *factors, double *gradient);
    /* tile += sign * transpose(a) * b, where a and b are `depth` rows of RG_TILE. */
    void (*multiply)(size_t depth, const double *a, const double *b, double sign, double *tile);
} rg_kernels;

extern const rg_kernels rg_kernels_portable, rg_kernels_avx2, rg_kernels_avx512;

const rg_kernels *rg_kernels_for(rg_isa isa);

#endif

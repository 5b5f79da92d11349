/* Several points through a network at once, forward and back, as products of small matrices. */
#ifndef RG_SURROGATE_PASS_PRIVATE_H
#define RG_SURROGATE_PASS_PRIVATE_H

#include "base/memory.h"
#include "surrogate/network.h"

/* Rows and columns are padded with zeros to whole blocks. */
enum { RG_BLOCK = 8, RG_PASS_POINTS = 32, RG_MAX_LAYERS = RG_MAX_BLOCKS + 2 };

static inline size_t rg_whole_blocks(size_t count)
{
    return (count + RG_BLOCK - 1) / RG_BLOCK * RG_BLOCK;
}

/* A padded copy of a network's weights, which threads share. */
typedef struct {
    const rg_network *network;
    size_t widths[RG_MAX_LAYERS + 1]; /* of each layer's input, and then of the answers */
    double *weights[RG_MAX_LAYERS];   /* with the biases as a last row */
    double *transposes[RG_MAX_LAYERS];
} rg_packing;

bool rg_packing_init(rg_packing *packing, const rg_network *network, rg_arena *arena,
                     rg_error *err);

/* To be called whenever the network's weights have changed. */
void rg_packing_update(rg_packing *packing);

/* One thread's room. `values`, `slopes` and `back` have a row per point. */
typedef struct {
    const rg_packing *packing;
    size_t count;
    double *values[RG_MAX_LAYERS + 1], *slopes[RG_MAX_LAYERS], *back;
    double *gradients[RG_MAX_LAYERS]; /* laid out as the packed weights */
} rg_pass;

bool rg_pass_init(rg_pass *pass, const rg_packing *packing, rg_arena *arena, rg_error *err);

/* Up to RG_PASS_POINTS, after setting `count` to 0. */
void rg_pass_add(rg_pass *pass, const double *embedding);

void rg_pass_forward(rg_pass *pass);

static inline double *rg_pass_answers(const rg_pass *pass, size_t point)
{
    return pass->values[rg_network_layer_count(pass->packing->network)] + point * RG_BLOCK;
}

/* Once each answer has been overwritten by a factor: adds to the pass's gradient the derivative,
 * by each weight, of the sum of the answers times those factors. */
void rg_pass_backward(rg_pass *pass);

/* Moves the gradient out, in the order of the network's weights, and leaves zero. */
void rg_pass_take_gradient(rg_pass *pass, double *gradient);

#endif

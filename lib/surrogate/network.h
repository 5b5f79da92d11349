/* A residual perceptron on Fourier features. With g(x) = x / sqrt(1 + x^2), a sigmoid that needs
 * no exponential:
 *     e = [u, sin(u B), cos(u B)];  h = g([e, 1] W);  h += g([h, 1] W) per block;  y = [h, 1] W */
#ifndef RG_SURROGATE_NETWORK_H
#define RG_SURROGATE_NETWORK_H

#include "base/isa.h"

enum {
    RG_MAX_NETWORK_FEATURES = 48,
    RG_MAX_FREQUENCIES = 64,
    RG_MAX_EMBEDDING = RG_MAX_NETWORK_FEATURES + 2 * RG_MAX_FREQUENCIES,
    RG_MAX_NEURONS = 64, /* in a layer */
    RG_MAX_BLOCKS = 8,
};

typedef struct {
    size_t feature_count, frequency_count, neuron_count, block_count, output_count;
    double *frequencies; /* B: a row per feature */
    double *weights;     /* each W in turn: a row per input, and then one of biases */
    rg_isa isa;          /* resolved */
} rg_network;

typedef struct {
    size_t inputs, outputs;
    size_t first; /* its place among the weights */
} rg_layer;

static inline size_t rg_network_embedding_size(const rg_network *network)
{
    return network->feature_count + 2 * network->frequency_count;
}

static inline size_t rg_network_layer_count(const rg_network *network)
{
    return network->block_count + 2;
}

static inline rg_layer rg_network_layer(const rg_network *network, size_t index)
{
    size_t size = rg_network_embedding_size(network), neurons = network->neuron_count;
    if (index == 0)
        return (rg_layer){size, neurons, 0};
    return (rg_layer){neurons, index > network->block_count ? network->output_count : neurons,
                      (size + 1 + (index - 1) * (neurons + 1)) * neurons};
}

static inline size_t rg_network_weight_count(const rg_network *network)
{
    rg_layer last = rg_network_layer(network, network->block_count + 1);
    return last.first + (last.inputs + 1) * last.outputs;
}

/* Turns u, at the start of `embedding`, into e. */
void rg_network_embed(const rg_network *network, double *embedding);

void rg_network_answer(const rg_network *network, const double *embedding, double *answers);

#endif

/* Included once per instruction set, with KERNELS (the name to define), LANES (doubles in a
 * vector) and TILE_ROWS (rows of three vectors that the registers hold). */
#include "surrogate/kernels_private.h"

#include <math.h>

/* At any double's address. */
typedef double vector __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));

#define AT(pointer) (*(vector *)(pointer))
#define UNROLLED _Pragma("GCC unroll 8")

static inline void apply_layer(rg_layer layer, const double *weights, const double *in, double *out)
{
    const size_t n = layer.outputs;
    const double *biases = weights + layer.inputs * n;
    size_t j = 0;
    for (; j + LANES <= n; j += LANES) {
        /* Two sums, so that each need not wait for its last addition. */
        vector even = AT(biases + j), odd = {0};
        size_t i = 0;
        for (; i + 2 <= layer.inputs; i += 2) {
            even += in[i] * AT(weights + i * n + j);
            odd += in[i + 1] * AT(weights + (i + 1) * n + j);
        }
        if (i < layer.inputs)
            even += in[i] * AT(weights + i * n + j);
        AT(out + j) = even + odd;
    }
    for (; j < n; j++) {
        double sum = biases[j];
        for (size_t i = 0; i < layer.inputs; i++)
            sum += in[i] * weights[i * n + j];
        out[j] = sum;
    }
}

static void forward(const rg_network *network, const double *embedding, rg_network_trace *trace,
                    double *outputs)
{
    static const double none[RG_MAX_NEURONS];
    const double *in = trace->embedding = embedding;
    for (size_t k = 0; k <= network->block_count; k++) {
        const rg_layer layer = rg_network_layer(network, k);
        const double *kept = k ? in : none;
        double *out = trace->hidden[k], *slopes = trace->slopes[k];
        apply_layer(layer, network->weights + layer.first, in, out);
#pragma omp simd
        for (size_t j = 0; j < layer.outputs; j++) {
            double shrink = 1 / sqrt(1 + out[j] * out[j]);
            out[j] = kept[j] + out[j] * shrink;
            slopes[j] = shrink * shrink * shrink;
        }
        in = out;
    }
    const rg_layer last = rg_network_layer(network, network->block_count + 1);
    apply_layer(last, network->weights + last.first, in, outputs);
}

static inline void add_scaled(double *to, const double *from, double factor, size_t count)
{
    size_t j = 0;
    for (; j + LANES <= count; j += LANES)
        AT(to + j) += factor * AT(from + j);
    for (; j < count; j++)
        to[j] += factor * from[j];
}

static inline double dot(const double *a, const double *b, size_t count)
{
    vector sums = {0};
    double sum = 0;
    size_t j = 0;
    for (; j + LANES <= count; j += LANES)
        sums += AT(a + j) * AT(b + j);
    for (; j < count; j++)
        sum += a[j] * b[j];
    UNROLLED
    for (int lane = 0; lane < LANES / 2; lane++)
        sum += sums[lane] + sums[lane + LANES / 2];
    return sum;
}

static void backward(const rg_network *network, const rg_network_trace *trace,
                     const double *factors, double *gradient)
{
    double by_hidden[RG_MAX_NEURONS] = {0}, by_sum[RG_MAX_NEURONS];
    for (size_t k = rg_network_layer_count(network); k-- > 0;) {
        const rg_layer layer = rg_network_layer(network, k);
        const size_t n = layer.outputs;
        const double *in = k ? trace->hidden[k - 1] : trace->embedding, *by_out = factors;
        if (k <= network->block_count) {
#pragma omp simd
            for (size_t j = 0; j < n; j++)
                by_sum[j] = by_hidden[j] * trace->slopes[k][j];
            by_out = by_sum;
        }
        for (size_t i = 0; i <= layer.inputs; i++)
            add_scaled(gradient + layer.first + i * n, by_out, i < layer.inputs ? in[i] : 1, n);
        for (size_t i = 0; k > 0 && i < layer.inputs; i++)
            by_hidden[i] += dot(network->weights + layer.first + i * n, by_out, n);
    }
}

static inline void multiply_part(size_t depth, const double *a, const double *b, double sign,
                                 double *part)
{
    vector sums[TILE_ROWS][3] = {{{0}}};
    for (size_t k = 0; k < depth; k++, a += RG_TILE, b += RG_TILE) {
        const vector b0 = AT(b), b1 = AT(b + LANES), b2 = AT(b + LANES + LANES);
        UNROLLED
        for (size_t i = 0; i < TILE_ROWS; i++) {
            sums[i][0] += a[i] * b0;
            sums[i][1] += a[i] * b1;
            sums[i][2] += a[i] * b2;
        }
    }
    UNROLLED
    for (size_t i = 0; i < TILE_ROWS; i++) {
        UNROLLED
        for (size_t j = 0; j < 3; j++)
            AT(part + i * RG_TILE + j * LANES) += sign * sums[i][j];
    }
}

static void multiply(size_t depth, const double *a, const double *b, double sign, double *tile)
{
    for (size_t row = 0; row < RG_TILE; row += TILE_ROWS)
        for (size_t column = 0; column < RG_TILE; column += (size_t)3 * LANES)
            multiply_part(depth, a + row, b + column, sign, tile + row * RG_TILE + column);
}

const rg_kernels KERNELS = {forward, backward, multiply};

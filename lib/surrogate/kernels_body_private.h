/* Included once per instruction set, with KERNELS (the name to define), LANES (doubles in a
 * vector) and TILE_ROWS (rows of three vectors that the registers hold). */
#include "surrogate/kernels_private.h"

#include <math.h>
#include <string.h>

/* At any double's address. */
typedef double vector __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));

#define AT(pointer) (*(vector *)(pointer))
#define UNROLLED _Pragma("GCC unroll 12")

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

static void answer(const rg_network *network, const double *embedding, double *answers)
{
    double hidden[RG_MAX_NEURONS], sums[RG_MAX_NEURONS];
    memset(hidden, 0, network->neuron_count * sizeof *hidden);
    for (size_t k = 0; k <= network->block_count; k++) {
        const rg_layer layer = rg_network_layer(network, k);
        apply_layer(layer, network->weights + layer.first, k ? hidden : embedding, sums);
#pragma omp simd
        for (size_t j = 0; j < layer.outputs; j++)
            hidden[j] += sums[j] / sqrt(1 + sums[j] * sums[j]);
    }
    const rg_layer last = rg_network_layer(network, network->block_count + 1);
    apply_layer(last, network->weights + last.first, hidden, answers);
}

/* A matrix, or its transpose. */
typedef struct {
    const double *values;
    size_t row_step, column_step;
} view;

/* c = start + a * b. Both b and c have `columns`; the rows of `start` are `start_step` apart. */
static inline void add_product(size_t rows, size_t depth, size_t columns, view a, const double *b,
                               const double *start, size_t start_step, double *c)
{
    enum { VECTORS = RG_BLOCK / LANES };
    for (size_t row = 0; row < rows; row += LANES) {
        for (size_t column = 0; column < columns; column += RG_BLOCK) {
            vector sums[RG_BLOCK]; /* LANES rows of VECTORS */
            UNROLLED
            for (size_t i = 0; i < RG_BLOCK; i++)
                sums[i] =
                    AT(start + (row + i / VECTORS) * start_step + column + i % VECTORS * LANES);
            const double *x = a.values + row * a.row_step, *y = b + column;
            for (size_t k = 0; k < depth; k++, x += a.column_step, y += columns) {
                UNROLLED
                for (size_t i = 0; i < RG_BLOCK; i++)
                    sums[i] += x[i / VECTORS * a.row_step] * AT(y + i % VECTORS * LANES);
            }
            UNROLLED
            for (size_t i = 0; i < RG_BLOCK; i++)
                AT(c + (row + i / VECTORS) * columns + column + i % VECTORS * LANES) = sums[i];
        }
    }
}

static void forward(rg_pass *pass)
{
    const rg_packing *packing = pass->packing;
    for (size_t k = 0;; k++) {
        const size_t in = packing->widths[k], out = packing->widths[k + 1];
        const double *weights = packing->weights[k], *inputs = pass->values[k];
        double *sums = pass->values[k + 1], *slopes = pass->slopes[k];
        add_product(pass->count, rg_network_layer(packing->network, k).inputs, out,
                    (view){inputs, in, 1}, weights, weights + in * out, 0, sums);
        if (k > packing->network->block_count)
            return;
        const double *kept = k ? inputs : sums, share = k > 0;
#pragma omp simd
        for (size_t i = 0; i < pass->count * out; i++) {
            const double shrink = 1 / sqrt(1 + sums[i] * sums[i]);
            sums[i] = share * kept[i] + sums[i] * shrink;
            slopes[i] = shrink * shrink * shrink;
        }
    }
}

static void backward(rg_pass *pass)
{
    const rg_packing *packing = pass->packing;
    const size_t last = packing->network->block_count + 1, count = pass->count;
    double *back = memset(pass->back, 0, RG_PASS_POINTS * packing->widths[1] * sizeof *back);
    for (size_t k = last + 1; k-- > 0;) {
        const rg_layer layer = rg_network_layer(packing->network, k);
        const size_t in = packing->widths[k], out = packing->widths[k + 1];
        double *by_sum = pass->values[k + 1], *gradient = pass->gradients[k];
        const double *slopes = pass->slopes[k];
#pragma omp simd
        for (size_t i = 0; i < (k < last ? count * out : 0); i++)
            by_sum[i] = back[i] * slopes[i];
        add_product(layer.inputs, count, out, (view){pass->values[k], 1, in}, by_sum, gradient, out,
                    gradient);
        for (size_t j = 0; j < out; j += LANES) {
            vector sum = AT(gradient + in * out + j);
            for (size_t i = 0; i < count; i++)
                sum += AT(by_sum + i * out + j);
            AT(gradient + in * out + j) = sum;
        }
        if (k > 0)
            add_product(count, layer.outputs, in, (view){by_sum, out, 1}, packing->transposes[k],
                        back, in, back);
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

static void subtract_rows(size_t depth, const double *strip, const double *x, double *part)
{
    vector sums[RG_TILE / LANES] = {{0}};
    for (size_t i = 0; i < depth; i++, strip += RG_TILE) {
        UNROLLED
        for (size_t j = 0; j < RG_TILE / LANES; j++)
            sums[j] += x[i] * AT(strip + j * LANES);
    }
    for (size_t j = 0; j < RG_TILE / LANES; j++)
        AT(part + j * LANES) -= sums[j];
}

static void subtract_columns(size_t depth, const double *strip, const double *part, double *x)
{
    for (size_t i = 0; i < depth; i++, strip += RG_TILE) {
        vector sums = {0};
        UNROLLED
        for (size_t j = 0; j < RG_TILE; j += LANES)
            sums += AT(part + j) * AT(strip + j);
        double sum = 0;
        UNROLLED
        for (int lane = 0; lane < LANES / 2; lane++)
            sum += sums[lane] + sums[lane + LANES / 2];
        x[i] -= sum;
    }
}

const rg_kernels KERNELS = {answer, forward, backward, multiply, subtract_rows, subtract_columns};

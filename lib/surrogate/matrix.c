#include "surrogate/matrix_private.h"

#include <math.h>
#include <string.h>

/* Rows of a strip that stay in the first-level cache while the other strips pass by. */
enum { CACHED_ROWS = 96 };

bool rg_matrix_init(rg_matrix *m, size_t rows, size_t columns, rg_arena *arena, rg_error *err)
{
    *m = (rg_matrix){rg_vectors_alloc(arena, rows * columns, err), rows, columns};
    return m->values;
}

void rg_matrix_set_row(rg_matrix *m, size_t row, const double *values)
{
    for (size_t column = 0; column < m->columns; column += RG_TILE)
        memcpy(rg_matrix_at(m, row, column), values + column, RG_TILE * sizeof *values);
}

void rg_matrix_gram(const rg_matrix *m, size_t rows, rg_isa isa, rg_matrix *gram)
{
    const rg_kernels *kernels = rg_kernels_for(isa);
    memset(gram->values, 0, gram->rows * gram->columns * sizeof(double));
#pragma omp parallel
    for (size_t first = 0; first < rows; first += CACHED_ROWS) {
        size_t depth = rows - first < CACHED_ROWS ? rows - first : CACHED_ROWS;
        /* A static schedule gives a thread the same strips each time, so none waits for another. */
#pragma omp for schedule(static, 1) nowait
        for (size_t j = 0; j < m->columns; j += RG_TILE)
            for (size_t i = 0; i <= j; i += RG_TILE)
                kernels->multiply(depth, rg_matrix_at(m, first, i), rg_matrix_at(m, first, j), 1,
                                  rg_matrix_at(gram, i, j));
    }
}

/* Takes the earlier rows of a tile out of row `i`, by a column of the tile on the diagonal. */
static void eliminate(const double *diagonal, double *tile, size_t i)
{
    double row[RG_TILE];
    memcpy(row, tile + i * RG_TILE, sizeof row);
    for (size_t k = 0; k < i; k++)
#pragma omp simd
        for (size_t j = 0; j < RG_TILE; j++)
            row[j] -= diagonal[k * RG_TILE + i] * tile[k * RG_TILE + j];
    double scale = 1 / (diagonal == tile ? sqrt(row[i]) : diagonal[i * RG_TILE + i]);
    for (size_t j = 0; j < RG_TILE; j++)
        tile[i * RG_TILE + j] = diagonal == tile && j < i ? 0 : row[j] * scale;
}

bool rg_matrix_factor(const rg_matrix *gram, double shift, rg_isa isa, rg_matrix *factor)
{
    const rg_kernels *kernels = rg_kernels_for(isa);
    const size_t size = gram->columns;
    memcpy(factor->values, gram->values, size * size * sizeof(double));
    for (size_t i = 0; i < size; i++)
        *rg_matrix_at(factor, i, i) += shift;
    for (size_t j = 0; j < size; j += RG_TILE) {
        for (size_t i = 0; i <= j; i += RG_TILE) {
            double *tile = rg_matrix_at(factor, i, j);
            kernels->multiply(i, rg_matrix_at(factor, 0, i), rg_matrix_at(factor, 0, j), -1, tile);
            for (size_t row = 0; row < RG_TILE; row++)
                eliminate(rg_matrix_at(factor, i, i), tile, row);
        }
    }
    /* A pivot that was not positive has spread NaN to here. */
    return *rg_matrix_at(factor, size - 1, size - 1) > 0;
}

void rg_matrix_solve(const rg_matrix *factor, rg_isa isa, double *x)
{
    const rg_kernels *kernels = rg_kernels_for(isa);
    for (size_t first = 0; first < factor->columns; first += RG_TILE) {
        const double *tile = rg_matrix_at(factor, first, first);
        double *part = x + first;
        kernels->subtract_rows(first, rg_matrix_at(factor, 0, first), x, part);
        for (size_t i = 0; i < RG_TILE; i++) {
            part[i] /= tile[i * RG_TILE + i];
            for (size_t j = i + 1; j < RG_TILE; j++)
                part[j] -= part[i] * tile[i * RG_TILE + j];
        }
    }
    for (size_t end = factor->columns; end > 0; end -= RG_TILE) {
        const size_t first = end - RG_TILE;
        const double *tile = rg_matrix_at(factor, first, first);
        double *part = x + first;
        for (size_t j = RG_TILE; j-- > 0;) {
            part[j] /= tile[j * RG_TILE + j];
            for (size_t i = 0; i < j; i++)
                part[i] -= part[j] * tile[i * RG_TILE + j];
        }
        kernels->subtract_columns(first, rg_matrix_at(factor, 0, first), part, x);
    }
}

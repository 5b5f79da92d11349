/* The stages of training. */
#ifndef RG_SURROGATE_TRAIN_PRIVATE_H
#define RG_SURROGATE_TRAIN_PRIVATE_H

#include "io/progress.h"
#include "surrogate/matrix_private.h"
#include "surrogate/train.h"

#include <gsl/gsl_rng.h>

static inline size_t rg_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* samples.c */

typedef struct {
    rg_wheel_points fitted;
    rg_wheel_points watched;  /* say when to stop */
    rg_wheel_points held_out; /* only reported on */
    rg_wheel_points probes;   /* where the physics terms apply; without forces */
} rg_samples;

/* `count` is that of the fitted points; of a table's rows, the most. */
bool rg_samples_draw(rg_samples *samples, const rg_reference *reference, const rg_box *box,
                     size_t count, gsl_rng *random, rg_arena *arena, rg_error *err);

/* features.c */

/* Given the box and the outputs' forces, writes the formula, the features and the scales. */
bool rg_surrogate_design(rg_surrogate *surrogate, const rg_samples *samples, rg_error *err);

/* loss.c: half the mean square of the misses and of the physics terms' excesses, and a
 * decay of the weights. */

typedef struct rg_loss rg_loss;

/* It lives in `arena`, and reads the surrogate's weights as they are at each call. */
rg_loss *rg_loss_create(const rg_surrogate *surrogate, rg_wheel_points points,
                        rg_wheel_points probes, double physics_weight, rg_arena *arena,
                        rg_error *err);

/* `gradient` may be NULL. */
double rg_loss_evaluate(rg_loss *loss, double *gradient);

/* The misses' part of it, at the last evaluation. */
double rg_loss_misfit(const rg_loss *loss);

/* Suits the decay to noise that would leave that misfit, and returns the curvature that it adds to
 * every weight. */
double rg_loss_expect(rg_loss *loss, double misfit);

/* The most rows that rg_loss_sketch() fills. */
size_t rg_loss_sketch_rows(const rg_loss *loss);

/* Fills rows of a matrix whose Gram matrix estimates the Gauss-Newton curvature at the last
 * evaluation, and returns how many. Each `salt` gives another estimate. */
size_t rg_loss_sketch(rg_loss *loss, uint64_t salt, rg_matrix *rows);

/* optimise.c */

/* Improves the weights, and leaves those that did best on `watched`. */
bool rg_optimise(rg_network *network, rg_loss *fitted, rg_loss *watched, size_t iterations,
                 rg_progress *progress, rg_error *err);

#endif

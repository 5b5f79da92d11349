/* One soil fitted to a set of points, with its uncertainty. calibrate(1) describes the method. */
#ifndef RG_FIT_FIT_H
#define RG_FIT_FIT_H

#include "fit/recipe.h"

#include <stdint.h>

/* The soil that a fit starts from. */
typedef struct {
    rg_soil soil;
    rg_set guessed; /* parameters that nobody gave, and that the fit does not lean on */
} rg_fit_start;

typedef struct {
    rg_soil soil;
    double prior; /* the weight that the starting soil had */
    /* Parameters. */
    rg_set fitted;
    rg_set on_bound;
    rg_set undetermined;               /* fitted, though the data alone leave them open */
    rg_set left_out;                   /* of the default recipe, for that reason */
    int rivals[RG_SOIL_PARAMETERS];    /* for those two: what it is confused with, or -1 */
    double errors[RG_SOIL_PARAMETERS]; /* standard errors, in standard units; NAN for none */
    /* Measures. */
    rg_set against;
    rg_set constant; /* the same at every point; ignored if that is zero */
    rg_set worsened; /* fitted poorly, and worse than by the starting soil */
    size_t points, unsolved;
    struct rg_problem *problem; /* private */
} rg_fit;

/* Sees nothing but `points`, whose targets must outlive the fit. Threads may fit at once. The fit
 * is to be freed even after a failure. */
bool rg_fit_soil(rg_fit *fit, const rg_test_point *const *points, size_t count,
                 const rg_fit_start *start, const rg_recipe *recipe, rg_error *err);

/* A soil drawn from the fit's uncertainty; the same for the same `seed` and `index`. Threads may
 * draw at once. */
bool rg_fit_sample(const rg_fit *fit, uint64_t seed, size_t index, rg_soil *soil, rg_error *err);

void rg_fit_free(rg_fit *fit);

#endif

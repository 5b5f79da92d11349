/* Roots of a function of one variable, for the layers that may not link GSL or allocate. */
#ifndef RG_BASE_ROOTS_H
#define RG_BASE_ROOTS_H

/* NAN where it has no value. */
typedef double rg_function(double x, void *user);

typedef struct {
    double x, y;
} rg_sample;

/* A root between two samples of opposite sign, to within `tolerance` in x. */
double rg_root_between(rg_function *f, void *user, rg_sample a, rg_sample b, double tolerance);

/* The lowest root from `low` to `high`, or NAN. The function is sampled at `steps` even intervals;
 * a hump that touches zero between two samples is found too, as is a root just short of where the
 * function ends. */
double rg_root_lowest(rg_function *f, void *user, double low, double high, int steps,
                      double tolerance);

#endif

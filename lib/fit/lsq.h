/* Nonlinear least squares within the unit box, on GSL. The first call turns off GSL's error handler
 * for the whole process, since the default one aborts. */
#ifndef RG_FIT_LSQ_H
#define RG_FIT_LSQ_H

#include "base/error.h"

enum { RG_MAX_UNKNOWNS = 32 };

/* Each unknown runs from 0 to 1. */
typedef struct {
    double x[RG_MAX_UNKNOWNS];
    double cost; /* the sum of the squared residuals */
} rg_lsq_point;

typedef struct {
    size_t unknowns, residuals;
    /* Gives finite residuals anywhere in the box. Runs on several threads at once. */
    void (*evaluate)(const void *user, const double *x, double *residuals);
    const void *user;
} rg_lsq;

/* Moves `point` downhill, until a step gains less than `tolerance` of the cost. An unknown that
 * ends on a bound is exactly 0 or 1. */
bool rg_lsq_descend(const rg_lsq *lsq, double tolerance, rg_lsq_point *point, rg_error *err);

/* Descends roughly from `point` and from the best of many places all over the box, and keeps the
 * lowest. Among minima that are equally good, that of `point` wins. */
bool rg_lsq_search(const rg_lsq *lsq, rg_lsq_point *point, rg_error *err);

/* By central differences; a row per residual. */
bool rg_lsq_jacobian(const rg_lsq *lsq, const double *x, double *jacobian, rg_error *err);

/* For callers that use GSL before any function above. */
void rg_gsl_return_errors(void);

#endif

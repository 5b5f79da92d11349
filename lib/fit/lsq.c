/* GSL knows no bounds, so it works on angles t, with x = sin^2 t. That reaches both bounds, but
 * flattens there, and Gauss-Newton would crawl: all the curvature is in the term that it drops,
 * (d cost / dx) x''(t). A row per unknown, with no residual, puts that term back near a bound. */
#include "fit/lsq.h"

#include "base/memory.h"
#include "base/vec.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_qrng.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ITERATIONS = 200, PROBES_PER_UNKNOWN = 16, DESCENTS = 6 };

#define FORWARD_STEP 1e-6
#define CENTRAL_STEP 1e-4
#define START_MARGIN 1e-3     /* no descent can start on a bound, where dx/dt is 0 */
#define FLAT_SLOPE 0.4        /* dx/dt at 4 % from a bound */
#define ON_BOUND 1e-6         /* nearer than this is on it */
#define LEAST_CURVATURE 1e-12 /* of the greatest; keeps what the data leave open from drifting */
#define ROUGH_TOLERANCE 1e-4  /* enough to rank minima */
#define NEGLIGIBLE_COST 1e-12

static void turn_handler_off(void)
{
    gsl_set_error_handler_off();
}

void rg_gsl_return_errors(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, turn_handler_off);
}

static double evaluate(const rg_lsq *lsq, const double *x, double *residuals)
{
    lsq->evaluate(lsq->user, x, residuals);
    double cost = 0;
    for (size_t i = 0; i < lsq->residuals; i++)
        cost += residuals[i] * residuals[i];
    return cost;
}

typedef struct {
    const rg_lsq *lsq;
    rg_lsq_point last; /* where `residuals` were evaluated */
    double *residuals, *moved;
} descent;

static bool move_to(descent *d, const gsl_vector *angles)
{
    bool same = !isnan(d->last.cost);
    for (size_t j = 0; j < d->lsq->unknowns; j++) {
        double sine = sin(gsl_vector_get(angles, j));
        if (isnan(sine))
            return false;
        same = same && d->last.x[j] == sine * sine;
        d->last.x[j] = sine * sine;
    }
    if (!same)
        d->last.cost = evaluate(d->lsq, d->last.x, d->residuals);
    return true;
}

static int residuals_at(const gsl_vector *angles, void *user, gsl_vector *f)
{
    descent *d = user;
    if (!move_to(d, angles))
        return GSL_EDOM;
    for (size_t i = 0; i < f->size; i++)
        gsl_vector_set(f, i, i < d->lsq->residuals ? d->residuals[i] : 0);
    return GSL_SUCCESS;
}

static int jacobian_at(const gsl_vector *angles, void *user, gsl_matrix *jacobian)
{
    descent *d = user;
    const rg_lsq *lsq = d->lsq;
    if (!move_to(d, angles))
        return GSL_EDOM;
    gsl_matrix_set_zero(jacobian);
    double dropped[RG_MAX_UNKNOWNS], greatest = 1;
    for (size_t j = 0; j < lsq->unknowns; j++) {
        rg_lsq_point moved = d->last;
        double step = moved.x[j] < 0.5 ? FORWARD_STEP : -FORWARD_STEP;
        moved.x[j] += step;
        lsq->evaluate(lsq->user, moved.x, d->moved);
        double twice = 2 * gsl_vector_get(angles, j), dx_dt = sin(twice);
        double gradient = 0, curvature = 0;
        for (size_t i = 0; i < lsq->residuals; i++) {
            double slope = (d->moved[i] - d->residuals[i]) / step;
            gsl_matrix_set(jacobian, i, j, slope * dx_dt);
            gradient += slope * d->residuals[i];
            curvature += slope * slope;
        }
        dropped[j] = fabs(dx_dt) < FLAT_SLOPE ? rg_max(gradient * 2 * cos(twice), 0) : 0;
        greatest = rg_max(greatest, curvature);
    }
    for (size_t j = 0; j < lsq->unknowns; j++)
        gsl_matrix_set(jacobian, lsq->residuals + j, j,
                       sqrt(dropped[j] + LEAST_CURVATURE * greatest));
    return GSL_SUCCESS;
}

/* What a full Gauss-Newton step would take off the cost: g' (J'J)^-1 g. */
static double promised_gain(const gsl_multifit_nlinear_workspace *work)
{
    double cells[RG_MAX_UNKNOWNS * RG_MAX_UNKNOWNS] = {0}, moves[RG_MAX_UNKNOWNS], gain;
    gsl_matrix_view normal = gsl_matrix_view_array(cells, work->g->size, work->g->size);
    gsl_vector_view step = gsl_vector_view_array(moves, work->g->size);
    gsl_blas_dsyrk(CblasLower, CblasTrans, 1, work->J, 0, &normal.matrix);
    bool ok = gsl_linalg_cholesky_decomp1(&normal.matrix) == GSL_SUCCESS &&
              gsl_linalg_cholesky_solve(&normal.matrix, work->g, &step.vector) == GSL_SUCCESS &&
              gsl_blas_ddot(work->g, &step.vector, &gain) == GSL_SUCCESS;
    return ok ? gain : INFINITY;
}

/* Ends when little is promised or, as at a kink, little is delivered twice running. Whatever else
 * stops GSL, its position is the best so far. */
static void iterate(gsl_multifit_nlinear_workspace *work, double tolerance)
{
    int small_gains = 0;
    for (int i = 0; i < MAX_ITERATIONS && small_gains < 2; i++) {
        double before = gsl_blas_dnrm2(work->f);
        if (gsl_multifit_nlinear_iterate(work) != GSL_SUCCESS)
            return;
        double after = gsl_blas_dnrm2(work->f);
        double little = tolerance * (after * after + NEGLIGIBLE_COST);
        if (promised_gain(work) <= little)
            return;
        small_gains = before * before - after * after > little ? 0 : small_gains + 1;
    }
}

static void descend(descent *d, gsl_multifit_nlinear_workspace *work, double tolerance,
                    rg_lsq_point *point)
{
    size_t unknowns = d->lsq->unknowns;
    double angles[RG_MAX_UNKNOWNS];
    for (size_t j = 0; j < unknowns; j++)
        angles[j] = asin(sqrt(rg_clamp(point->x[j], START_MARGIN, 1 - START_MARGIN)));
    gsl_vector_view start = gsl_vector_view_array(angles, unknowns);
    gsl_multifit_nlinear_fdf functions = {.f = residuals_at,
                                          .df = jacobian_at,
                                          .n = d->lsq->residuals + unknowns,
                                          .p = unknowns,
                                          .params = d};
    if (gsl_multifit_nlinear_init(&start.vector, &functions, work) == GSL_SUCCESS)
        iterate(work, tolerance);
    for (size_t j = 0; j < unknowns; j++) {
        double sine = sin(gsl_vector_get(work->x, j)), x = sine * sine;
        point->x[j] = x < ON_BOUND ? 0 : x > 1 - ON_BOUND ? 1 : x;
    }
    point->cost = pow(gsl_blas_dnrm2(work->f), 2);
}

bool rg_lsq_descend(const rg_lsq *lsq, double tolerance, rg_lsq_point *point, rg_error *err)
{
    rg_gsl_return_errors();
    gsl_multifit_nlinear_parameters method = gsl_multifit_nlinear_default_parameters();
    method.trs = gsl_multifit_nlinear_trs_dogleg;
    method.scale = gsl_multifit_nlinear_scale_levenberg; /* the box has scaled them already */
    double *scratch = rg_alloc(lsq->residuals, 2 * sizeof *scratch, err);
    if (!scratch)
        return false;
    gsl_multifit_nlinear_workspace *work = gsl_multifit_nlinear_alloc(
        gsl_multifit_nlinear_trust, &method, lsq->residuals + lsq->unknowns, lsq->unknowns);
    bool ok = work || rg_fail(err, "out of memory");
    if (ok) {
        descent d = {lsq, {.cost = NAN}, scratch, scratch + lsq->residuals};
        descend(&d, work, tolerance, point);
        gsl_multifit_nlinear_free(work);
    }
    free(scratch);
    return ok;
}

/* Fills `best`, lowest first, from a Sobol sequence. */
static bool probe(const rg_lsq *lsq, rg_lsq_point *best, size_t count, rg_error *err)
{
    double *residuals = rg_alloc(lsq->residuals, sizeof *residuals, err);
    gsl_qrng *sequence = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)lsq->unknowns);
    bool ok = residuals && (sequence || rg_fail(err, "out of memory"));
    for (size_t i = 0; ok && i < PROBES_PER_UNKNOWN * lsq->unknowns; i++) {
        rg_lsq_point point = {0};
        gsl_qrng_get(sequence, point.x);
        point.cost = evaluate(lsq, point.x, residuals);
        size_t at = i < count ? i : count;
        for (; at > 0 && point.cost < best[at - 1].cost; at--)
            if (at < count)
                best[at] = best[at - 1];
        if (at < count)
            best[at] = point;
    }
    gsl_qrng_free(sequence);
    free(residuals);
    return ok;
}

bool rg_lsq_search(const rg_lsq *lsq, rg_lsq_point *point, rg_error *err)
{
    rg_gsl_return_errors();
    rg_lsq_point starts[DESCENTS] = {*point};
    if (!probe(lsq, starts + 1, DESCENTS - 1, err))
        return false;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (size_t i = 0; i < DESCENTS; i++) {
        rg_error no_memory;
        ok = rg_lsq_descend(lsq, ROUGH_TOLERANCE, &starts[i], &no_memory) && ok;
    }
    if (!ok)
        return rg_fail(err, "out of memory");
    *point = starts[0];
    for (size_t i = 1; i < DESCENTS; i++)
        if (starts[i].cost < (1 - ROUGH_TOLERANCE) * point->cost - NEGLIGIBLE_COST)
            *point = starts[i];
    return true;
}

bool rg_lsq_jacobian(const rg_lsq *lsq, const double *x, double *jacobian, rg_error *err)
{
    double *below = rg_alloc(lsq->residuals, 2 * sizeof *below, err);
    if (!below)
        return false;
    double *above = below + lsq->residuals;
    for (size_t j = 0; j < lsq->unknowns; j++) {
        double moved[RG_MAX_UNKNOWNS];
        memcpy(moved, x, lsq->unknowns * sizeof *x);
        double low = moved[j] = rg_max(x[j] - CENTRAL_STEP, 0);
        lsq->evaluate(lsq->user, moved, below);
        double high = moved[j] = rg_min(x[j] + CENTRAL_STEP, 1);
        lsq->evaluate(lsq->user, moved, above);
        for (size_t i = 0; i < lsq->residuals; i++)
            jacobian[i * lsq->unknowns + j] = (above[i] - below[i]) / (high - low);
    }
    free(below);
    return true;
}

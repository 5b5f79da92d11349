/* The default recipe's choice of parameters. */
#include "fit/problem_private.h"

#include <gsl/gsl_cblas.h>
#include <stdlib.h>

#define SHEAR_BOX RG_SET_OF(RG_MEASURE_SHEAR_STRESS)
#define PLATE RG_SET_OF(RG_MEASURE_PRESSURE)
#define SINKAGE RG_SET_OF(RG_MEASURE_SINKAGE)
#define PULL RG_SET_OF(RG_MEASURE_PULL)
#define TRACTION (PULL | RG_SET_OF(RG_MEASURE_SIDE) | RG_SET_OF(RG_MEASURE_TORQUE))
#define SLOPE RG_SET_OF(RG_MEASURE_SLIP)

/* The share of a parameter's effect that no earlier one can mimic must be at least this. */
#define LEAST_OWN_SHARE 0.02
#define PUSHED_SPREADS 0.5

typedef struct {
    const char *name;
    rg_set measures; /* any of these makes it a candidate */
    bool expected;   /* users of such a test would miss it */
} candidate;

/* Of two that the data confuse, the earlier is fitted. */
static const candidate candidates[] = {
    {"friction", SHEAR_BOX, true},
    {"cohesion", SHEAR_BOX, true},
    {"shear_modulus", SHEAR_BOX, false},
    {"kphi", PLATE, true},
    {"n0", PLATE, true},
    {"kc", PLATE, true},
    {"n0", SINKAGE, true},
    {"n1", SINKAGE, true},
    {"friction", TRACTION | SLOPE, true},
    {"shear_modulus", TRACTION | SLOPE, true},
    {"drag", PULL, false},
    {"n1", PULL, false},
    {"dig_thrust", PULL | SLOPE, false},
    {"cohesion", TRACTION, false},
    {"kphi", SINKAGE, false},
};

static size_t parameter_of(const candidate *c)
{
    return (size_t)(rg_fields_find(rg_soil_fields, c->name) - rg_soil_fields);
}

rg_set rg_candidates_for(rg_set measures)
{
    rg_set parameters = 0;
    for (const candidate *c = candidates; c < candidates + RG_COUNT(candidates); c++)
        if (c->measures & measures)
            parameters |= RG_SET_OF(parameter_of(c));
    return parameters;
}

rg_set rg_measured_directly(rg_set measures)
{
    return rg_candidates_for(measures & (SHEAR_BOX | PLATE));
}

/* Gram-Schmidt on the Jacobian's columns, in the order in which they are chosen. */
typedef struct {
    double *columns;
    int rows, stride;
    size_t chosen[RG_SOIL_PARAMETERS], chosen_count;
} basis;

static double norm_of(const basis *b, size_t j)
{
    return cblas_dnrm2(b->rows, b->columns + j, b->stride);
}

/* Takes from column `j` what the chosen ones can do too, and returns the one that does most, or
 * `j` if there is none. */
static size_t project_out(basis *b, size_t j)
{
    size_t rival = j;
    double most = 0;
    for (size_t k = 0; k < b->chosen_count; k++) {
        const double *other = b->columns + b->chosen[k];
        double norm = norm_of(b, b->chosen[k]);
        double along = cblas_ddot(b->rows, other, b->stride, b->columns + j, b->stride) / norm;
        cblas_daxpy(b->rows, -along / norm, other, b->stride, b->columns + j, b->stride);
        if (fabs(along) > most) {
            most = fabs(along);
            rival = b->chosen[k];
        }
    }
    return rival;
}

/* A parameter with an effect of its own is fitted if a test measures it directly; if, with the
 * earlier ones free, the data pin it down more closely than its spread does; or if they have pushed
 * it far from its start against the prior, so that holding it there would distort the others. */
static void consider(const rg_problem *problem, basis *b, const candidate *c, rg_fit *fit)
{
    size_t parameter = parameter_of(c), j = 0;
    while (problem->unknowns[j].parameter != parameter)
        j++;
    double whole = norm_of(b, j);
    size_t rival = project_out(b, j);
    double own = norm_of(b, j);
    bool direct = c->measures & (SHEAR_BOX | PLATE);
    const rg_unknown *unknown = &problem->unknowns[j];
    bool pushed = fabs(problem->best.x[j] - unknown->start) >= PUSHED_SPREADS * unknown->spread;
    if (own > LEAST_OWN_SHARE * whole && (direct || own * unknown->spread >= 1 || pushed)) {
        b->chosen[b->chosen_count++] = j;
        fit->fitted |= RG_SET_OF(parameter);
    } else if (c->expected) {
        fit->left_out |= RG_SET_OF(parameter);
        if (rival != j && own < whole / 2)
            fit->rivals[parameter] = (int)problem->unknowns[rival].parameter;
    }
}

bool rg_problem_choose(const rg_problem *problem, rg_fit *fit, rg_error *err)
{
    const rg_lsq lsq = rg_problem_lsq(problem);
    basis b = {.columns = rg_alloc(lsq.residuals * lsq.unknowns, sizeof(double), err),
               .rows = (int)problem->observation_count,
               .stride = (int)lsq.unknowns};
    bool ok = b.columns && rg_lsq_jacobian(&lsq, problem->best.x, b.columns, err);
    rg_set seen = 0;
    for (const candidate *c = candidates; ok && c < candidates + RG_COUNT(candidates); c++) {
        if (c->measures & fit->against && !rg_set_has(seen, parameter_of(c))) {
            seen |= RG_SET_OF(parameter_of(c));
            consider(problem, &b, c, fit);
        }
    }
    free(b.columns);
    return ok && (fit->fitted || rg_fail(err, "too few points, or too alike, to determine any "
                                              "parameter: add some, or name one with --fit"));
}

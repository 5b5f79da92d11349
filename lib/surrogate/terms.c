#include "surrogate/terms.h"

#include "base/vec.h"

/* Beyond this slip a wheel digs, and its pull may fall. */
#define GROWING_PULL_SLIP 0.3

const char *const rg_term_status_names[] = {"kept", "broken", "unknown", NULL};

const rg_term_info rg_terms[RG_TERM_COUNT] = {
    {"load-grows", "load grows with sinkage", RG_FORCE_LOAD, RG_FORCE_LOAD},
    {"pull-grows", "pull grows with slip below 0.3", RG_FORCE_PULL, RG_FORCE_PULL},
    {"traction", "pull is within the Mohr-Coulomb limit", RG_FORCE_PULL, RG_FORCE_LOAD},
    {"torque", "torque is at least radius times pull", RG_FORCE_TORQUE, RG_FORCE_PULL},
};

/* Over a step that starts at the point, or as near to it as leaves room below `limit`. */
static bool grows_along(const rg_variable *input, double limit, double step, rg_inequality *q)
{
    double from = rg_variable_get(input, &q->points[0]), length = step * (input->high - input->low);
    double to = rg_min(from + length, rg_min(limit, input->high));
    rg_variable_set(input, &q->points[0], rg_max(to - length, input->low));
    rg_variable_set(input, &q->points[1], to);
    q->factors[0] = 1;
    q->factors[1] = -1;
    return from < limit;
}

/* As on fresh soil, where it is largest. */
static double contact_area_m2(const rg_wheel_point *p)
{
    double entry_rad = acos(rg_max(1 - p->sinkage_m / p->wheel.radius_m, 0));
    return p->wheel.width_m * p->wheel.radius_m * (1 + p->soil.exit_ratio) * entry_rad;
}

bool rg_term_at(rg_term term, const rg_box *box, const rg_wheel_point *point, double step,
                rg_inequality *inequality)
{
    *inequality = (rg_inequality){.points = {*point, *point}};
    switch (term) {
    case RG_TERM_LOAD_GROWS:
        return grows_along(&box->variables[RG_INPUT_SINKAGE], INFINITY, step, inequality);
    case RG_TERM_PULL_GROWS:
        return grows_along(&box->variables[RG_INPUT_SLIP], GROWING_PULL_SLIP, step, inequality);
    case RG_TERM_TRACTION:
        inequality->factors[0] = 1;
        inequality->factors[1] = -tan(point->soil.friction_rad);
        inequality->constant = -point->soil.cohesion_Pa * contact_area_m2(point);
        return true;
    default:
        /* In skid both are negative, and the weaker claim is the one on the longer lever. */
        inequality->factors[0] = -1;
        inequality->factors[1] = point->wheel.radius_m;
        if (point->slip < 0)
            inequality->factors[1] += point->wheel.grouser_height_m;
        return true;
    }
}

size_t rg_term_count_violations(rg_term term, const rg_box *box, rg_wheel_points points,
                                rg_responder responder, double step, double tolerance)
{
    size_t count = 0;
    for (size_t i = 0; i < points.count; i++) {
        rg_inequality q;
        if (!rg_term_at(term, box, &points.items[i], step, &q))
            continue;
        responder.respond(responder.user, &q.points[0]);
        responder.respond(responder.user, &q.points[1]);
        double excess = q.factors[0] * q.points[0].forces[rg_terms[term].force] +
                        q.factors[1] * q.points[1].forces[rg_terms[term].partner] + q.constant;
        count += excess > tolerance;
    }
    return count;
}

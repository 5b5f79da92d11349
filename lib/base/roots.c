#include "base/roots.h"

#include <math.h>
#include <stdbool.h>

enum { MAX_ITERATIONS = 100 };

static bool straddle(rg_sample a, rg_sample b)
{
    return (a.y <= 0 && b.y >= 0) || (a.y >= 0 && b.y <= 0);
}

/* False position, with Anderson and Bjorck's scaling of the end that stays put. */
double rg_root_between(rg_function *f, void *user, rg_sample a, rg_sample b, double tolerance)
{
    if (a.y == 0)
        return a.x;
    for (int i = 0; i < MAX_ITERATIONS && b.y != 0 && fabs(b.x - a.x) > tolerance; i++) {
        /* Where the function jumps or is flat, only halving makes sure of progress. */
        double step = i % 8 == 7 ? (a.x - b.x) / 2 : (a.x - b.x) * b.y / (b.y - a.y);
        if (fabs(step) < tolerance / 2)
            step = copysign(tolerance / 2, a.x - b.x);
        rg_sample next = {b.x + step, f(b.x + step, user)};
        if (isnan(next.y))
            return NAN;
        if (straddle(b, next))
            a = b;
        else
            a.y *= next.y / b.y < 1 ? 1 - next.y / b.y : 0.5;
        b = next;
    }
    return b.x;
}

/* Golden-section search toward zero within a hump. Stops on crossing it. */
static rg_sample nearest_zero(rg_function *f, void *user, double low, rg_sample best, double high,
                              double tolerance)
{
    const double golden = 0.3819660112501051;
    const rg_sample start = best;
    for (int i = 0; i < MAX_ITERATIONS && high - low > tolerance; i++) {
        bool right = high - best.x > best.x - low;
        double x = best.x + golden * ((right ? high : low) - best.x);
        rg_sample probe = {x, f(x, user)};
        if (straddle(start, probe))
            return probe;
        if (fabs(probe.y) < fabs(best.y)) {
            *(right ? &low : &high) = best.x;
            best = probe;
        } else {
            *(right ? &high : &low) = x;
        }
    }
    return best;
}

/* Bisects toward the place where the function ends. Stops on crossing zero. */
static double root_at_edge(rg_function *f, void *user, rg_sample inside, double outside,
                           double tolerance)
{
    while (fabs(outside - inside.x) > tolerance) {
        double x = (inside.x + outside) / 2;
        rg_sample probe = {x, f(x, user)};
        if (straddle(inside, probe))
            return rg_root_between(f, user, inside, probe, tolerance);
        if (isnan(probe.y))
            outside = x;
        else
            inside = probe;
    }
    return NAN;
}

double rg_root_lowest(rg_function *f, void *user, double low, double high, int steps,
                      double tolerance)
{
    const double hump_tolerance = sqrt(tolerance * (high - low)); /* a top is flat */
    rg_sample last = {low, f(low, user)}, before = last;
    for (int i = 1; i <= steps + 1; i++) {
        /* One turn more, standing still, looks for a hump in the last interval. */
        double x = i >= steps ? high : low + (high - low) * i / steps, root = NAN;
        rg_sample next = i > steps ? last : (rg_sample){x, f(x, user)};
        if (straddle(last, next)) {
            root = rg_root_between(f, user, last, next, tolerance);
        } else if (!isnan(last.y) && fabs(last.y) <= fabs(before.y) &&
                   !(fabs(next.y) < fabs(last.y))) {
            rg_sample top = nearest_zero(f, user, before.x, last, x, hump_tolerance);
            if (straddle(before, top))
                root = rg_root_between(f, user, before, top, tolerance);
        }
        if (isnan(root) && isnan(last.y) != isnan(next.y))
            root = isnan(next.y) ? root_at_edge(f, user, last, x, tolerance)
                                 : root_at_edge(f, user, next, last.x, tolerance);
        if (!isnan(root))
            return root;
        before = last;
        last = next;
    }
    return NAN;
}

/* Each parameter's physical bounds, and the scale on which it is fitted. */
#include "fit/problem_private.h"

#include "base/vec.h"

#include <string.h>

/* In standard units. With a knee, the spread is in e-folds. */
typedef struct {
    const char *name;
    double low, high, knee, spread;
} habit;

static const habit habits[] = {
    {"cohesion", 0, 2e5, 500, 1},
    {"friction", 5, 60, 0, 6},
    {"kc", -1e8, 1e8, 5e3, 1.5},
    {"kphi", 1e3, 1e10, 1, 1.5},
    {"n0", 0.1, 2.5, 0, 0.3},
    {"n1", 0, 2.5, 0, 0.5},
    {"shear_modulus", 2e-4, 0.1, 1e-6, 0.8},
    {"density", 500, 3000, 0, 200},
    {"a0", 0, 0.8, 0, 0.15},
    {"a1", -0.5, 0.6, 0, 0.15},
    {"exit_ratio", 0, 1, 0, 0.2},
    {"ku0", 1e5, 1e11, 1, 1.5},
    {"au", 0, 1e12, 1e8, 1.5},
    {"dig_thrust", 0, 3, 0, 0.5},
    {"drag", 0, 0.6, 0, 0.1},
};

static habit habit_of(const rg_field *field)
{
    const double spreads_in_range = 6;
    for (size_t i = 0; i < RG_COUNT(habits); i++)
        if (strcmp(habits[i].name, field->name) == 0)
            return habits[i];
    return (habit){field->name, field->min, field->max, 0,
                   (field->max - field->min) / spreads_in_range};
}

static double warp(const rg_unknown *unknown, double value)
{
    return unknown->knee > 0 ? asinh(value / unknown->knee) : value;
}

static double span(const rg_unknown *unknown)
{
    return warp(unknown, unknown->high) - warp(unknown, unknown->low);
}

/* The usual bounds give way to the starting value and to the user's other bound. */
rg_unknown rg_unknown_of(size_t parameter, const rg_soil *start, const rg_recipe *recipe)
{
    const rg_field *field = &rg_soil_fields[parameter];
    habit usual = habit_of(field);
    double value = rg_field_get(field, start);
    rg_unknown u = {parameter, usual.knee, recipe->low[parameter], recipe->high[parameter]};
    if (isnan(u.low))
        u.low = u.high <= usual.low ? field->min : rg_min(usual.low, value);
    if (isnan(u.high))
        u.high = u.low >= usual.high ? field->max : rg_max(usual.high, value);
    u.start = (warp(&u, value) - warp(&u, u.low)) / span(&u);
    u.spread = usual.spread / span(&u);
    return u;
}

double rg_unknown_value(const rg_unknown *unknown, double x)
{
    if (x <= 0 || x >= 1)
        return x <= 0 ? unknown->low : unknown->high;
    double warped = warp(unknown, unknown->low) + x * span(unknown);
    return unknown->knee > 0 ? unknown->knee * sinh(warped) : warped;
}

double rg_unknown_slope(const rg_unknown *unknown, double x)
{
    double value = rg_unknown_value(unknown, x);
    return span(unknown) * (unknown->knee > 0 ? hypot(value, unknown->knee) : 1);
}

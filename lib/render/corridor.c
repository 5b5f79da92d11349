#include "render/corridor_private.h"

#define SHORTEST_LEG_M 1.0
#define MARGIN_M 0.1 /* for berms, and corners cut between legs */

/* Joins legs in pairs. */
static void halve(rg_corridor *corridor)
{
    corridor->leg_count /= 2;
    for (size_t i = 0; i < corridor->leg_count; i++) {
        rg_leg a = corridor->legs[2 * i], b = corridor->legs[2 * i + 1];
        corridor->legs[i] = (rg_leg){a.x_m, a.y_m, a.dx_m + b.dx_m, a.dy_m + b.dy_m};
    }
}

bool rg_corridor_trace(rg_corridor *corridor, const rg_subject *subject, rg_error *err)
{
    rg_vec3 low = subject->low_m, high = subject->high_m;
    corridor->half_width_m = MARGIN_M + hypot(rg_max(-low.x, high.x), rg_max(-low.y, high.y));
    corridor->leg_count = subject->vehicle ? 1 : 0;
    corridor->legs[0] = (rg_leg){subject->origin_m.x, subject->origin_m.y, 0, 0};
    double leg_m = SHORTEST_LEG_M;
    for (size_t i = 0; subject->run && i < subject->run->frame_count; i++) {
        rg_frame frame;
        if (!rg_run_frame(subject->run, i, &frame, err))
            return false;
        rg_leg *leg = &corridor->legs[corridor->leg_count - 1];
        leg->dx_m = frame.position_m.x - leg->x_m;
        leg->dy_m = frame.position_m.y - leg->y_m;
        if (hypot(leg->dx_m, leg->dy_m) < leg_m)
            continue;
        if (corridor->leg_count == RG_CORRIDOR_LEGS) {
            halve(corridor);
            leg_m *= 2;
        }
        corridor->legs[corridor->leg_count++] = (rg_leg){frame.position_m.x, frame.position_m.y};
    }
    return true;
}

void rg_corridor_add_spot(rg_corridor *corridor, rg_vec3 at_m)
{
    corridor->legs[corridor->leg_count++] = (rg_leg){at_m.x, at_m.y, 0, 0};
}

static double squared_distance_m2(const rg_leg *leg, double x_m, double y_m)
{
    double x = x_m - leg->x_m, y = y_m - leg->y_m;
    double length_m2 = leg->dx_m * leg->dx_m + leg->dy_m * leg->dy_m;
    double along = length_m2 > 0 ? rg_clamp((x * leg->dx_m + y * leg->dy_m) / length_m2, 0, 1) : 0;
    x -= along * leg->dx_m;
    y -= along * leg->dy_m;
    return x * x + y * y;
}

double rg_corridor_distance_m(const rg_corridor *corridor, double x_m, double y_m)
{
    double least_m2 = INFINITY;
    for (size_t i = 0; i < corridor->leg_count; i++)
        least_m2 = rg_min(least_m2, squared_distance_m2(&corridor->legs[i], x_m, y_m));
    return rg_max(0, sqrt(least_m2) - corridor->half_width_m);
}

void rg_corridor_narrow(const rg_corridor *corridor, double x_m, double y_m, double radius_m,
                        rg_corridor *part)
{
    double most_m =
        rg_corridor_distance_m(corridor, x_m, y_m) + corridor->half_width_m + 2 * radius_m;
    part->half_width_m = corridor->half_width_m;
    part->leg_count = 0;
    for (size_t i = 0; i < corridor->leg_count; i++)
        if (squared_distance_m2(&corridor->legs[i], x_m, y_m) <= most_m * most_m)
            part->legs[part->leg_count++] = corridor->legs[i];
}

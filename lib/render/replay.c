#include "render/replay.h"

/* The window's half-width over the reach: room for the centre to move before starting over. */
#define WINDOW_PER_REACH 1.5

static bool start_over(rg_replay *replay, rg_vec3 centre_m, rg_error *err)
{
    const rg_vehicle *vehicle = replay->subject->vehicle;
    rg_wheel wheels[RG_MAX_WHEELS];
    for (size_t i = 0; i < vehicle->wheel_count; i++)
        wheels[i] = vehicle->wheels[i].shape;
    rg_replay_free(replay);
    replay->window = rg_extent_around(centre_m.x, centre_m.y, WINDOW_PER_REACH * replay->reach_m);
    replay->disturbed = rg_extent_empty();
    replay->relief =
        rg_relief_create(replay->subject->site, wheels, vehicle->wheel_count, replay->cell_m, err);
    return replay->relief;
}

/* Outside the window a wheel counts as lifted, so that no rut joins where it left to where it
 * came back. */
static bool press(rg_replay *replay, rg_track_point point, rg_extent *pressed, rg_error *err)
{
    if (!(point.wheel >= 0 && point.wheel < (double)replay->subject->vehicle->wheel_count))
        return rg_fail(err, "%s: a track belongs to no wheel", replay->subject->name);
    size_t wheel = (size_t)point.wheel;
    bool inside = rg_extent_holds(replay->window, point.x_m, point.y_m);
    bool crosses = replay->where[wheel] == (inside ? RG_TRACK_OUTSIDE : RG_TRACK_INSIDE);
    rg_track_point lifted = inside ? point : replay->last[wheel];
    lifted.time_s = point.time_s;
    lifted.sinkage_m = 0;
    replay->last[wheel] = point;
    replay->where[wheel] = inside ? RG_TRACK_INSIDE : RG_TRACK_OUTSIDE;
    return (!crosses || rg_relief_add(replay->relief, &lifted, pressed, err)) &&
           (!inside || rg_relief_add(replay->relief, &point, pressed, err));
}

bool rg_replay_seek(rg_replay *replay, double time_s, rg_vec3 centre_m, rg_error *err)
{
    rg_extent dropped = rg_extent_empty(), pressed = rg_extent_empty();
    double reach_m = replay->reach_m;
    if (!replay->relief || time_s < replay->time_s ||
        !rg_extent_holds(replay->window, centre_m.x - reach_m, centre_m.y - reach_m) ||
        !rg_extent_holds(replay->window, centre_m.x + reach_m, centre_m.y + reach_m)) {
        if (replay->relief)
            dropped = replay->disturbed;
        if (!start_over(replay, centre_m, err))
            return false;
    }
    replay->time_s = time_s;
    for (rg_run *run = replay->subject->run; replay->next < run->track_count; replay->next++) {
        rg_track_point point;
        if (!rg_run_track_point(run, replay->next, &point, err))
            return false;
        if (point.time_s > time_s)
            break;
        if (!press(replay, point, &pressed, err))
            return false;
    }
    replay->disturbed = rg_extent_join(replay->disturbed, pressed);
    replay->changed = rg_extent_join(dropped, pressed);
    return true;
}

void rg_replay_free(rg_replay *replay)
{
    if (replay->relief)
        rg_relief_free(replay->relief);
    *replay = (rg_replay){replay->subject, replay->cell_m, replay->reach_m};
}

/* A run's ruts as they stood at one instant. Only those near a chosen place are kept, so memory
 * does not grow with the run's length. */
#ifndef RG_RENDER_REPLAY_H
#define RG_RENDER_REPLAY_H

#include "render/subject.h"

/* Starts as {.subject = ..., .cell_m = ..., .reach_m = ...}. */
typedef struct {
    const rg_subject *subject; /* must be a run */
    double cell_m;             /* the run's own is subject->run->settings.cell_m */
    double reach_m; /* ruts are whole this far along x and y from the centre; may be INFINITY */
    /* Set by each seek. */
    rg_relief *relief;
    rg_extent disturbed; /* holds all of the relief; empty (min > max) if there is none */
    rg_extent changed;   /* holds all that this seek changed, likewise */
    /* Private. */
    rg_extent window;
    size_t next;
    double time_s;
    rg_track_point last[RG_MAX_WHEELS];
    enum { RG_TRACK_UNSEEN, RG_TRACK_INSIDE, RG_TRACK_OUTSIDE } where[RG_MAX_WHEELS];
} rg_replay;

/* Quick while time goes forward and the centre moves little. Otherwise it starts over. */
bool rg_replay_seek(rg_replay *replay, double time_s, rg_vec3 centre_m, rg_error *err);
void rg_replay_free(rg_replay *replay);

#endif

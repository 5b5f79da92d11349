/* Reading a run file, a piece at a time, so that memory does not grow with its length. */
#ifndef RG_SIM_RUN_H
#define RG_SIM_RUN_H

#include "sim/sim.h"

typedef struct {
    rg_vehicle *vehicle;
    rg_site *site;
    rg_environment environment;
    rg_sim_settings settings;
    rg_run_status status;
    double duration_s; /* the time of the last frame */
    size_t frame_count, track_count;
    struct rg_run_private *private;
} rg_run;

/* Checks the kind and the format version. `store` must outlive the run. */
rg_run *rg_run_open(rg_store *store, rg_error *err);
void rg_run_free(rg_run *run);

/* Both are quick when read in order. */
bool rg_run_frame(rg_run *run, size_t index, rg_frame *frame, rg_error *err);
bool rg_run_track_point(rg_run *run, size_t index, rg_track_point *point, rg_error *err);

/* Interpolated between the two frames around `time_s`, which is clamped to the run. */
bool rg_run_frame_at(rg_run *run, double time_s, rg_frame *frame, rg_error *err);

#endif

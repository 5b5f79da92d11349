/* A surrogate in the physics' place. It answers only within its box, leaves the rest to the
 * physics, and counts both. Threads may share one. */
#ifndef RG_SURROGATE_STAND_IN_H
#define RG_SURROGATE_STAND_IN_H

#include "surrogate/surrogate.h"

typedef struct rg_stand_in rg_stand_in;

/* From a model file, or "-". */
rg_stand_in *rg_stand_in_open(rg_context *context, const char *path, rg_error *err);
void rg_stand_in_free(rg_stand_in *stand_in);

const rg_surrogate *rg_stand_in_surrogate(const rg_stand_in *stand_in);

/* As rg_wheel_evaluate_many(). A wheel that is off the ground needs no law, and is not counted. */
void rg_stand_in_evaluate_many(rg_stand_in *stand_in, size_t count, const rg_law *const *laws,
                               const rg_wheel_state *states, rg_wheel_forces *forces);

/* Finds the state's sinkage for `load_N` and its slip for `pull_N`, where those are not NAN, and
 * the forces there. False, with nothing changed, if the answer is not within the box. */
bool rg_stand_in_solve(rg_stand_in *stand_in, const rg_law *law, double load_N, double pull_N,
                       rg_wheel_state *state, rg_wheel_forces *forces);

/* One notice: how many of the `things` ("cases") it answered, and mostly why not. */
void rg_stand_in_report(const rg_stand_in *stand_in, const rg_context *context, const char *things);

#endif

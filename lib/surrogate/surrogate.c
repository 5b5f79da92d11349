#include "surrogate/surrogate.h"

#include <stdlib.h>

void rg_surrogate_free(rg_surrogate *surrogate)
{
    if (surrogate)
        rg_arena_free(&surrogate->arena);
    free(surrogate);
}

void rg_surrogate_prepare(const rg_surrogate *surrogate, const rg_wheel_point *point,
                          double *embedding, double *scales)
{
    double inputs[RG_MAX_VARIABLES], values[RG_MAX_FORMULA_STEPS];
    rg_box_inputs(&surrogate->box, point, inputs);
    rg_formula_run(&surrogate->formula, inputs, values);
    for (size_t i = 0; i < surrogate->network.feature_count; i++)
        embedding[i] = values[surrogate->features[i]];
    rg_network_embed(&surrogate->network, embedding);
    for (size_t i = 0; i < surrogate->network.output_count; i++)
        scales[i] = values[surrogate->outputs[i].scale];
}

void rg_surrogate_evaluate(const rg_surrogate *surrogate, const rg_wheel_point *point,
                           double forces[RG_FORCE_COUNT])
{
    double embedding[RG_MAX_EMBEDDING], scales[RG_FORCE_COUNT] = {0}, answers[RG_FORCE_COUNT];
    rg_surrogate_prepare(surrogate, point, embedding, scales);
    rg_network_answer(&surrogate->network, embedding, answers);
    for (rg_force force = 0; force < RG_FORCE_COUNT; force++)
        forces[force] = NAN;
    for (size_t i = 0; i < surrogate->network.output_count; i++)
        forces[surrogate->outputs[i].force] = scales[i] * answers[i];
}

static void respond(const void *surrogate, rg_wheel_point *point)
{
    rg_surrogate_evaluate(surrogate, point, point->forces);
}

rg_responder rg_surrogate_responder(const rg_surrogate *surrogate)
{
    return (rg_responder){respond, surrogate};
}

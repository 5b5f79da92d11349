#include "fit/score.h"

const char *const rg_quantity_names[RG_QUANTITY_COUNT] = {
    "pull_N", "pull_per_load", "side_per_load", "sinkage_m", "torque_Nm"};

double rg_quantity_error(rg_quantity quantity, const rg_wheel_case *item,
                         const rg_wheel_answer *answer)
{
    if (answer->status != RG_WHEEL_OK)
        return NAN;
    const rg_wheel_forces *forces = &answer->forces;
    double per_load = forces->load_N > 0 ? 1 / forces->load_N : NAN;
    switch (quantity) {
    case RG_QUANTITY_PULL:
        return forces->pull_N - item->measured_pull_N;
    case RG_QUANTITY_PULL_PER_LOAD:
        return (forces->pull_N - item->measured_pull_N) * per_load;
    case RG_QUANTITY_SIDE_PER_LOAD:
        return (forces->side_N - item->measured_side_N) * per_load;
    case RG_QUANTITY_SINKAGE:
        return answer->state.sinkage_m - item->measured_sinkage_m;
    default:
        return forces->torque_Nm - item->measured_torque_Nm;
    }
}

void rg_score_add(rg_score *score, double error)
{
    if (isnan(error))
        return;
    score->points++;
    score->sum += error;
    score->sum_of_squares += error * error;
}

double rg_score_rmse(const rg_score *score)
{
    return score->points ? sqrt(score->sum_of_squares / (double)score->points) : NAN;
}

double rg_score_bias(const rg_score *score)
{
    return score->points ? score->sum / (double)score->points : NAN;
}

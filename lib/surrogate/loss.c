#include "surrogate/train_private.h"

#include <string.h>

/* Work is cut into this many parts whatever the number of threads, and summed in their order. */
enum { PARTS = 32 };

/* Rows of the sketch per weight. Fewer make each iteration cheaper and its step worse. */
enum { ROWS_PER_WEIGHT = 3 };

/* Misses count relative to their scale, down to this share of its mean. */
#define SMALL_SCALE 0.1

/* The variance that a weight is expected to have. */
#define WEIGHT_VARIANCE 0.1

/* A point's residuals are factors * answers - targets, by output. */
typedef struct {
    const double *embedding;
    double factors[RG_FORCE_COUNT], targets[RG_FORCE_COUNT];
} datum;

/* An rg_inequality on the network's answers, weighted. Its residual is its excess, or 0. */
typedef struct {
    const double *embeddings[2];
    double factors[2][RG_FORCE_COUNT], constant;
    bool broken;
} limit;

struct rg_loss {
    const rg_network *network;
    size_t stride; /* the weights' count, padded */
    datum *data;
    limit *limits;
    size_t data_count, limit_count, data_rows;
    size_t *broken, broken_count; /* the indices of those limits */
    double *scratch;              /* a stride per part */
    double decay, misfit;
};

static const double *prepare(const rg_surrogate *surrogate, const rg_wheel_point *point,
                             double *scales, rg_arena *arena, rg_error *err)
{
    size_t size = rg_network_embedding_size(&surrogate->network);
    double *embedding = rg_arena_alloc(arena, size, sizeof *embedding, err);
    if (embedding)
        rg_surrogate_prepare(surrogate, point, embedding, scales);
    return embedding;
}

static bool add_data(rg_loss *loss, const rg_surrogate *surrogate, rg_wheel_points points,
                     rg_arena *arena, rg_error *err)
{
    for (size_t i = 0; i < points.count; i++) {
        datum *d = &loss->data[loss->data_count++];
        if (!(d->embedding = prepare(surrogate, &points.items[i], d->factors, arena, err)))
            return false;
    }
    for (size_t o = 0; o < loss->network->output_count; o++) {
        double mean = 0;
        for (size_t i = 0; i < points.count; i++)
            mean += fabs(loss->data[i].factors[o]) / (double)points.count;
        for (size_t i = 0; i < points.count; i++) {
            datum *d = &loss->data[i];
            double unit = (fabs(d->factors[o]) + SMALL_SCALE * mean) * sqrt((double)points.count);
            d->factors[o] /= unit;
            d->targets[o] = points.items[i].forces[surrogate->outputs[o].force] / unit;
        }
    }
    return true;
}

static bool add_limits(rg_loss *loss, const rg_surrogate *surrogate, rg_term term,
                       rg_wheel_points probes, double weight, rg_arena *arena, rg_error *err)
{
    const rg_force forces[2] = {rg_terms[term].force, rg_terms[term].partner};
    double gain = sqrt(weight / (double)probes.count) / surrogate->ranges[forces[0]];
    if (forces[0] == forces[1])
        gain /= sqrt(RG_TERM_STEP); /* between a difference and a slope */
    for (size_t i = 0; i < probes.count; i++) {
        rg_inequality q;
        if (!rg_term_at(term, &surrogate->box, &probes.items[i], RG_TERM_STEP, &q))
            continue;
        limit *l = &loss->limits[loss->limit_count++];
        l->constant = gain * q.constant;
        for (size_t side = 0; side < 2; side++) {
            double *factors = l->factors[side];
            if (!(l->embeddings[side] = prepare(surrogate, &q.points[side], factors, arena, err)))
                return false;
            for (size_t o = 0; o < loss->network->output_count; o++)
                factors[o] *=
                    surrogate->outputs[o].force == forces[side] ? gain * q.factors[side] : 0;
        }
    }
    return true;
}

rg_loss *rg_loss_create(const rg_surrogate *surrogate, rg_wheel_points points,
                        rg_wheel_points probes, double physics_weight, rg_arena *arena,
                        rg_error *err)
{
    rg_loss *loss = rg_arena_alloc(arena, 1, sizeof *loss, err);
    if (!loss)
        return NULL;
    loss->network = &surrogate->network;
    loss->stride = rg_matrix_padded(rg_network_weight_count(loss->network));
    size_t most_limits = probes.count * RG_TERM_COUNT, budget = ROWS_PER_WEIGHT * loss->stride;
    size_t residuals = points.count * loss->network->output_count;
    loss->data_rows = residuals <= budget     ? residuals
                      : points.count < budget ? points.count
                                              : budget;
    bool ok = (loss->data = rg_arena_alloc(arena, points.count, sizeof(datum), err)) &&
              (loss->limits = rg_arena_alloc(arena, most_limits, sizeof(limit), err)) &&
              (loss->broken = rg_arena_alloc(arena, most_limits, sizeof(size_t), err)) &&
              (loss->scratch = rg_arena_alloc(arena, PARTS * loss->stride, sizeof(double), err)) &&
              add_data(loss, surrogate, points, arena, err);
    for (rg_term term = 0; ok && physics_weight > 0 && term < RG_TERM_COUNT; term++)
        if (surrogate->terms[term] == RG_TERM_KEPT)
            ok = add_limits(loss, surrogate, term, probes, physics_weight, arena, err);
    return ok ? loss : NULL;
}

static double evaluate_datum(const rg_network *network, const datum *d, double *gradient)
{
    rg_network_trace trace;
    double answers[RG_FORCE_COUNT], factors[RG_FORCE_COUNT], sum = 0;
    rg_network_forward(network, d->embedding, &trace, answers);
    for (size_t o = 0; o < network->output_count; o++) {
        double residual = d->factors[o] * answers[o] - d->targets[o];
        factors[o] = residual * d->factors[o];
        sum += residual * residual;
    }
    if (gradient)
        rg_network_backward(network, &trace, factors, gradient);
    return sum / 2;
}

static double excess_of(const rg_network *network, const limit *l, rg_network_trace traces[2])
{
    double answers[RG_FORCE_COUNT], excess = l->constant;
    for (size_t side = 0; side < 2; side++) {
        rg_network_forward(network, l->embeddings[side], &traces[side], answers);
        for (size_t o = 0; o < network->output_count; o++)
            excess += l->factors[side][o] * answers[o];
    }
    return excess;
}

static void add_excess_gradient(const rg_network *network, const limit *l,
                                const rg_network_trace traces[2], double times, double *gradient)
{
    for (size_t side = 0; side < 2; side++) {
        double factors[RG_FORCE_COUNT];
        for (size_t o = 0; o < RG_FORCE_COUNT; o++)
            factors[o] = times * l->factors[side][o];
        rg_network_backward(network, &traces[side], factors, gradient);
    }
}

static double evaluate_limit(const rg_network *network, limit *l, double *gradient)
{
    rg_network_trace traces[2];
    double excess = excess_of(network, l, traces);
    l->broken = excess > 0;
    if (l->broken && gradient)
        add_excess_gradient(network, l, traces, excess, gradient);
    return l->broken ? excess * excess / 2 : 0;
}

double rg_loss_evaluate(rg_loss *loss, double *gradient)
{
    const rg_network *network = loss->network;
    double misfits[PARTS], penalties[PARTS];
#pragma omp parallel for schedule(dynamic)
    for (size_t part = 0; part < PARTS; part++) {
        double *sum = gradient ? loss->scratch + part * loss->stride : NULL, misfit = 0,
               penalty = 0;
        if (sum)
            memset(sum, 0, loss->stride * sizeof *sum);
        for (size_t i = part; i < loss->data_count; i += PARTS)
            misfit += evaluate_datum(network, &loss->data[i], sum);
        for (size_t i = part; i < loss->limit_count; i += PARTS)
            penalty += evaluate_limit(network, &loss->limits[i], sum);
        misfits[part] = misfit;
        penalties[part] = penalty;
    }
    double rest = loss->misfit = 0;
    for (size_t part = 0; part < PARTS; part++) {
        loss->misfit += misfits[part];
        rest += penalties[part];
    }
    for (size_t i = 0, count = rg_network_weight_count(network); i < count; i++) {
        double slope = loss->decay * network->weights[i];
        rest += slope * network->weights[i] / 2;
        for (size_t part = 0; gradient && part < PARTS; part++)
            slope += loss->scratch[part * loss->stride + i];
        if (gradient)
            gradient[i] = slope;
    }
    loss->broken_count = 0;
    for (size_t i = 0; i < loss->limit_count; i++)
        if (loss->limits[i].broken)
            loss->broken[loss->broken_count++] = i;
    return loss->misfit + rest;
}

double rg_loss_misfit(const rg_loss *loss)
{
    return loss->misfit;
}

/* The most probable weights under Gaussian noise and a Gaussian prior minimise this very loss. */
double rg_loss_expect(rg_loss *loss, double misfit)
{
    double noise_variance = 2 * misfit / (double)loss->network->output_count;
    return loss->decay = noise_variance / (WEIGHT_VARIANCE * (double)loss->data_count);
}

size_t rg_loss_sketch_rows(const rg_loss *loss)
{
    return loss->data_rows + loss->limit_count;
}

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* With few residuals, a row is the gradient of one. With more, it is a sum of several with random
 * signs: their cross terms cancel on average, and one pass back serves all of a point's outputs. */
static void sketch_data(const rg_loss *loss, size_t row, uint64_t salt, double *values)
{
    const rg_network *network = loss->network;
    const bool exact = loss->data_rows == loss->data_count * network->output_count;
    for (size_t i = row % loss->data_count; i < loss->data_count; i += loss->data_rows) {
        const datum *d = &loss->data[i];
        const uint64_t signs = scramble(scramble(salt) + i);
        double answers[RG_FORCE_COUNT], factors[RG_FORCE_COUNT];
        rg_network_trace trace;
        rg_network_forward(network, d->embedding, &trace, answers);
        for (size_t o = 0; o < network->output_count; o++)
            factors[o] = d->factors[o] * (exact            ? o == row / loss->data_count
                                          : signs >> o & 1 ? 1
                                                           : -1);
        rg_network_backward(network, &trace, factors, values);
    }
}

size_t rg_loss_sketch(rg_loss *loss, uint64_t salt, rg_matrix *rows)
{
    const size_t count = loss->data_rows + loss->broken_count;
#pragma omp parallel for schedule(dynamic)
    for (size_t part = 0; part < PARTS; part++) {
        double *values = loss->scratch + part * loss->stride;
        for (size_t row = count * part / PARTS; row < count * (part + 1) / PARTS; row++) {
            memset(values, 0, loss->stride * sizeof *values);
            if (row < loss->data_rows) {
                sketch_data(loss, row, salt, values);
            } else {
                const limit *l = &loss->limits[loss->broken[row - loss->data_rows]];
                rg_network_trace traces[2];
                excess_of(loss->network, l, traces);
                add_excess_gradient(loss->network, l, traces, 1, values);
            }
            rg_matrix_set_row(rows, row, values);
        }
    }
    return count;
}

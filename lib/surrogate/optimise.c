/* Levenberg-Marquardt, with each factored curvature put to further use: it preconditions a few
 * steps of L-BFGS, which cost far less than it did, follow the valley's bend, and correct the
 * sketch's error. */
#include "surrogate/train_private.h"

#include "base/vec.h"

#include <string.h>

enum {
    MOST_STEPS = 20, /* per curvature */
    HALVINGS = 3,    /* of a step that fails, before giving up on it */
    PATIENCE = 15,   /* iterations that bring nothing on the watched points */
};

#define FIRST_DAMPING 0.01
#define LEAST_DAMPING 1e-12
#define MOST_DAMPING 1e12

/* Damping falls by this factor after a first step of at least this share of the full one. */
#define DAMPING_FALL 0.4
#define FAIR_STEP 0.2

/* A fit that never takes the watched misfit below this share of a constant's has learnt nothing. */
#define LEARNT_SHARE 0.8

typedef struct {
    rg_network *network;
    rg_loss *loss;
    size_t size; /* of the weights; every vector here is padded with zeros */
    rg_matrix sketch, curvature, factor;
    double damping, value;
    double *gradient, *start, *direction, *best;
    double *moves[MOST_STEPS], *changes[MOST_STEPS]; /* of the weights, and of the gradient */
} optimiser;

static bool allocate(optimiser *o, rg_arena *arena, rg_error *err)
{
    const size_t padded = rg_matrix_padded(o->size);
    double **const vectors[] = {&o->gradient, &o->start, &o->direction, &o->best};
    double *room = rg_arena_alloc(arena, RG_COUNT(vectors) + (size_t)2 * MOST_STEPS,
                                  padded * sizeof *room, err);
    if (!room)
        return false;
    for (size_t i = 0; i < RG_COUNT(vectors); i++, room += padded)
        *vectors[i] = room;
    for (size_t i = 0; i < MOST_STEPS; i++, room += 2 * padded) {
        o->moves[i] = room;
        o->changes[i] = room + padded;
    }
    return rg_matrix_init(&o->sketch, rg_loss_sketch_rows(o->loss), padded, arena, err) &&
           rg_matrix_init(&o->curvature, padded, padded, arena, err) &&
           rg_matrix_init(&o->factor, padded, padded, arena, err);
}

static double dot(const optimiser *o, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < o->size; i++)
        sum += a[i] * b[i];
    return sum;
}

/* to = a + times * b */
static void combine(const optimiser *o, double *to, const double *a, double times, const double *b)
{
    for (size_t i = 0; i < o->size; i++)
        to[i] = a[i] + times * b[i];
}

static void copy(const optimiser *o, double *to, const double *from)
{
    memcpy(to, from, o->size * sizeof *to);
}

/* Nocedal's two loops. The direction is uphill. */
static void find_direction(optimiser *o, size_t known)
{
    double shares[MOST_STEPS], bends[MOST_STEPS], *d = o->direction;
    copy(o, d, o->gradient);
    for (size_t i = known; i-- > 0;) {
        bends[i] = dot(o, o->moves[i], o->changes[i]);
        shares[i] = dot(o, o->moves[i], d) / bends[i];
        combine(o, d, d, -shares[i], o->changes[i]);
    }
    rg_matrix_solve(&o->factor, d);
    for (size_t i = 0; i < known; i++)
        combine(o, d, d, shares[i] - dot(o, o->changes[i], d) / bends[i], o->moves[i]);
}

/* Returns the share of the full step that was taken, or 0 with nothing changed. */
static double take_step(optimiser *o, size_t known)
{
    double *weights = o->network->weights, *next_gradient = o->changes[known], length = 1;
    find_direction(o, known);
    copy(o, o->start, weights);
    const double slope = dot(o, o->gradient, o->direction);
    for (int i = 0; i <= HALVINGS; i++) {
        combine(o, weights, o->start, -length, o->direction);
        double value = rg_loss_evaluate(o->loss, next_gradient);
        if (value < o->value) {
            o->value = value;
            combine(o, o->moves[known], weights, -1, o->start);
            combine(o, o->changes[known], next_gradient, -1, o->gradient);
            combine(o, o->gradient, o->gradient, 1, o->changes[known]);
            return length;
        }
        /* To the foot of the parabola through what is known. */
        double rise = value - o->value + length * slope;
        length *= rg_max(length * slope / (2 * rise), 0.1);
    }
    copy(o, weights, o->start);
    return 0;
}

/* False once no step helps. */
static bool iterate(optimiser *o, double expected_misfit, uint64_t salt)
{
    const rg_isa isa = o->network->isa;
    const double decay = rg_loss_expect(o->loss, expected_misfit);
    o->value = rg_loss_evaluate(o->loss, o->gradient);
    rg_matrix_gram(&o->sketch, rg_loss_sketch(o->loss, salt, &o->sketch), isa, &o->curvature);
    double length = 0;
    while (!rg_matrix_factor(&o->curvature, o->damping + decay, isa, &o->factor) ||
           (length = take_step(o, 0)) == 0)
        if ((o->damping *= 10) > MOST_DAMPING)
            return false;
    o->damping *= length >= FAIR_STEP ? DAMPING_FALL : 1 / DAMPING_FALL;
    o->damping = rg_max(o->damping, LEAST_DAMPING);
    for (size_t known = 1; known < MOST_STEPS; known++)
        if (!(dot(o, o->moves[known - 1], o->changes[known - 1]) > 0) || take_step(o, known) == 0)
            break;
    return true;
}

static double misfit(rg_loss *loss)
{
    rg_loss_evaluate(loss, NULL);
    return rg_loss_misfit(loss);
}

static bool run(optimiser *o, rg_loss *watched, size_t iterations, rg_progress *progress,
                rg_error *err)
{
    const double first = misfit(watched);
    double best = first, last = first;
    copy(o, o->best, o->network->weights);
    if (!isfinite(first + misfit(o->loss)))
        return rg_fail(err, "the fit diverged: the forces over this box are not finite numbers");
    for (size_t i = 0, best_at = 0; i < iterations && i < best_at + PATIENCE && iterate(o, best, i);
         i++) {
        last = misfit(watched);
        if (last < best) {
            best = last;
            best_at = i;
            copy(o, o->best, o->network->weights);
        }
        rg_progress_update(progress, (double)(i + 1) / (double)iterations);
    }
    copy(o, o->network->weights, o->best);
    return best <= LEARNT_SHARE * first || last <= first ||
           rg_fail(err, "the fit diverged: on points that it did not train on, it does no better "
                        "than a constant; are the forces noise, or is an input missing?");
}

bool rg_optimise(rg_network *network, rg_loss *fitted, rg_loss *watched, size_t iterations,
                 rg_progress *progress, rg_error *err)
{
    optimiser o = {.network = network,
                   .loss = fitted,
                   .size = rg_network_weight_count(network),
                   .damping = FIRST_DAMPING};
    rg_arena arena = {0};
    bool ok = allocate(&o, &arena, err) && run(&o, watched, iterations, progress, err);
    rg_arena_free(&arena);
    return ok;
}

/* Training a surrogate. The same reference and settings give the same bits at any thread count. */
#ifndef RG_SURROGATE_TRAIN_H
#define RG_SURROGATE_TRAIN_H

#include "surrogate/reference.h"
#include "surrogate/surrogate.h"

/* Start from rg_fields_default() on rg_training_fields. NAN suits the value to the reference. */
typedef struct {
    double seed, points, iterations;
    double neurons, blocks, frequencies;
    double physics_weight;
} rg_training;

extern const rg_field rg_training_fields[];

bool rg_training_is_default(const rg_training *training);

rg_surrogate *rg_surrogate_train(const rg_reference *reference, const rg_training *training,
                                 rg_context *context, rg_error *err);

#endif

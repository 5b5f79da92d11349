/* Straight-line arithmetic, held as data. A surrogate's features and scales are such a formula, so
 * that a model file says all that it computes and every export only translates it. */
#ifndef RG_SURROGATE_FORMULA_H
#define RG_SURROGATE_FORMULA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RG_MAX_FORMULA_STEPS = 512 };

/* In order of their number of operands. Stored files hold the names, not these values. */
typedef enum {
    RG_OP_INPUT,
    RG_OP_CONSTANT,
    RG_OP_SQRT,
    RG_OP_EXP,
    RG_OP_LOG,
    RG_OP_ADD,
    RG_OP_SUB,
    RG_OP_MUL,
    RG_OP_DIV,
    RG_OP_MIN,
    RG_OP_MAX,
} rg_op;

/* "input", "constant", "sqrt"..., NULL */
extern const char *const rg_op_names[];

/* The index of a step. */
typedef uint32_t rg_symbol;

typedef struct {
    rg_op op;
    rg_symbol a, b; /* earlier steps; for RG_OP_INPUT, `a` is the index of the input */
    double constant;
} rg_formula_step;

/* Starts as {0}. */
typedef struct {
    rg_formula_step steps[RG_MAX_FORMULA_STEPS];
    rg_symbol count;
} rg_formula;

static inline size_t rg_op_operands(rg_op op)
{
    return op >= RG_OP_ADD ? 2 : op >= RG_OP_SQRT ? 1 : 0;
}

/* Each returns its step. Arithmetic on constants is done at once, and no step stands twice. A full
 * formula takes no more: check its count at the end. */
rg_symbol rg_formula_input(rg_formula *formula, size_t index);
rg_symbol rg_formula_constant(rg_formula *formula, double value);
rg_symbol rg_formula_apply(rg_formula *formula, rg_op op, rg_symbol a, rg_symbol b);

/* Drops the steps that none of `roots` needs, and renumbers those. */
void rg_formula_prune(rg_formula *formula, rg_symbol *const *roots, size_t count);

/* Whether every step refers only to earlier ones, and to inputs that exist. */
bool rg_formula_is_sound(const rg_formula *formula, size_t input_count);

/* A value per step. */
void rg_formula_run(const rg_formula *formula, const double *inputs, double *values);

#endif

#include "surrogate/formula.h"

#include "base/vec.h"

const char *const rg_op_names[] = {"input", "constant", "sqrt", "exp", "log", "add",
                                   "sub",   "mul",      "div",  "min", "max", NULL};

static inline double compute(rg_op op, double a, double b)
{
    switch (op) {
    case RG_OP_SQRT:
        return sqrt(a);
    case RG_OP_EXP:
        return exp(a);
    case RG_OP_LOG:
        return log(a);
    case RG_OP_ADD:
        return a + b;
    case RG_OP_SUB:
        return a - b;
    case RG_OP_MUL:
        return a * b;
    case RG_OP_DIV:
        return a / b;
    case RG_OP_MIN:
        return rg_min(a, b);
    default:
        return rg_max(a, b);
    }
}

static rg_symbol add_step(rg_formula *formula, rg_formula_step step)
{
    for (rg_symbol i = 0; i < formula->count; i++) {
        const rg_formula_step *s = &formula->steps[i];
        if (s->op == step.op && s->a == step.a && s->b == step.b && s->constant == step.constant)
            return i;
    }
    if (formula->count < RG_MAX_FORMULA_STEPS)
        formula->steps[formula->count++] = step;
    return formula->count - 1;
}

rg_symbol rg_formula_input(rg_formula *formula, size_t index)
{
    return add_step(formula, (rg_formula_step){.op = RG_OP_INPUT, .a = (rg_symbol)index});
}

rg_symbol rg_formula_constant(rg_formula *formula, double value)
{
    return add_step(formula, (rg_formula_step){.op = RG_OP_CONSTANT, .constant = value});
}

rg_symbol rg_formula_apply(rg_formula *formula, rg_op op, rg_symbol a, rg_symbol b)
{
    if (rg_op_operands(op) == 1)
        b = a;
    const rg_formula_step *x = &formula->steps[a], *y = &formula->steps[b];
    if (x->op == RG_OP_CONSTANT && y->op == RG_OP_CONSTANT)
        return rg_formula_constant(formula, compute(op, x->constant, y->constant));
    bool idle =
        op == RG_OP_ADD || op == RG_OP_SUB ? y->constant == 0 : op == RG_OP_MUL && y->constant == 1;
    return y->op == RG_OP_CONSTANT && idle ? a : add_step(formula, (rg_formula_step){op, a, b, 0});
}

void rg_formula_prune(rg_formula *formula, rg_symbol *const *roots, size_t count)
{
    bool needed[RG_MAX_FORMULA_STEPS] = {false};
    for (size_t i = 0; i < count; i++)
        needed[*roots[i]] = true;
    for (rg_symbol i = formula->count; i-- > 0;)
        if (needed[i] && rg_op_operands(formula->steps[i].op) > 0)
            needed[formula->steps[i].a] = needed[formula->steps[i].b] = true;
    rg_symbol moved[RG_MAX_FORMULA_STEPS] = {0}, kept = 0;
    for (rg_symbol i = 0; i < formula->count; i++) {
        rg_formula_step step = formula->steps[i];
        if (rg_op_operands(step.op) > 0)
            step = (rg_formula_step){step.op, moved[step.a], moved[step.b], 0};
        if (needed[i])
            formula->steps[moved[i] = kept++] = step;
    }
    formula->count = kept;
    for (size_t i = 0; i < count; i++)
        *roots[i] = moved[*roots[i]];
}

bool rg_formula_is_sound(const rg_formula *formula, size_t input_count)
{
    for (rg_symbol i = 0; i < formula->count; i++) {
        const rg_formula_step *step = &formula->steps[i];
        if (!isfinite(step->constant) || (step->op == RG_OP_INPUT && step->a >= input_count) ||
            (rg_op_operands(step->op) > 0 && (step->a >= i || step->b >= i)))
            return false;
    }
    return true;
}

void rg_formula_run(const rg_formula *formula, const double *inputs, double *values)
{
    for (rg_symbol i = 0; i < formula->count; i++) {
        const rg_formula_step *step = &formula->steps[i];
        values[i] = step->op == RG_OP_CONSTANT ? step->constant
                    : step->op == RG_OP_INPUT  ? inputs[step->a]
                                              : compute(step->op, values[step->a], values[step->b]);
    }
}

/* The C header. Users' text enters it only as an escaped string literal, never in a comment. */
#include "surrogate/export_private.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 48, NUMBERS_PER_LINE = 4, LITERAL_WIDTH = 80 };

/* In these, @ stands for the name and $ for the name in capitals. */

static const char preamble[] =
    "/* The forces of a rigid wheel on soil, as a small neural network. Made by surrotrain, of\n"
    " * regolith. C99 or C++; it needs only libm, keeps no state and allocates nothing.\n"
    " *\n"
    " * SPDX-License-Identifier: 0BSD\n"
    " * This file is free for any use, with no conditions and no warranty. regolith's own licence\n"
    " * does not reach it.\n"
    " *\n"
    " *     int @_evaluate(const double *inputs, double *outputs, double *derivatives);\n"
    " *\n"
    " * The enumerations below index `inputs` and `outputs`. Units are SI, with angles in "
    "radians.\n"
    " * Unless it is NULL, derivatives[output * $_INPUTS + input] gets each derivative.\n"
    " * It returns 1 within the trained box. Outside it returns 0: do not trust those outputs. */\n"
    "#ifndef $_H\n"
    "#define $_H\n"
    "\n"
    "#include <math.h>\n"
    "\n";

static const char network_code[] =
    "/* out = in * weights. Their last row, of biases, counts `bias` times. */\n"
    "static inline void @_layer(const double *weights, int rows, int columns,\n"
    "    const double *in, double bias, double *out)\n"
    "{\n"
    "    for (int j = 0; j < columns; j++)\n"
    "        out[j] = bias * weights[rows * columns + j];\n"
    "    for (int i = 0; i < rows; i++)\n"
    "        for (int j = 0; j < columns; j++)\n"
    "            out[j] += in[i] * weights[i * columns + j];\n"
    "}\n"
    "\n"
    "/* With `bias` 1, the network's answers for `e`, and its slopes there. With 0, the change of\n"
    " * its answers for a change `e`, along those slopes. */\n"
    "static inline void @_network(const double *e, int bias,\n"
    "    double slopes[][$_NEURONS], double *answers)\n"
    "{\n"
    "    const double *weights = @_weights;\n"
    "    double hidden[$_NEURONS] = {0}, sums[$_NEURONS];\n"
    "    for (int k = 0; k < $_LAYERS; k++) {\n"
    "        const int rows = k ? (int)$_NEURONS : (int)$_EMBEDDING;\n"
    "        @_layer(weights, rows, $_NEURONS, k ? hidden : e, bias, sums);\n"
    "        weights += (rows + 1) * $_NEURONS;\n"
    "        for (int j = 0; j < $_NEURONS; j++) {\n"
    "            const double gain = bias ? 1 / sqrt(1 + sums[j] * sums[j]) : slopes[k][j];\n"
    "            hidden[j] += gain * sums[j];\n"
    "            if (bias)\n"
    "                slopes[k][j] = gain * gain * gain;\n"
    "        }\n"
    "    }\n"
    "    @_layer(weights, $_NEURONS, $_OUTPUTS, hidden, bias, answers);\n"
    "}\n"
    "\n"
    "/* Gathers the features into `e`, and returns the phase of wave `k`. */\n"
    "static inline double @_phase(const double *steps, int k, double *e)\n"
    "{\n"
    "    double phase = 0;\n"
    "    for (int i = 0; i < $_FEATURES; i++) {\n"
    "        e[i] = steps[@_features[i]];\n"
    "        phase += e[i] * @_frequencies[i * $_WAVES + k];\n"
    "    }\n"
    "    return phase;\n"
    "}\n"
    "\n";

static const char evaluate_code[] =
    "static inline int @_evaluate(const double *inputs, double *outputs, double *derivatives)\n"
    "{\n"
    "    double v[$_STEPS], e[$_EMBEDDING], answers[$_OUTPUTS];\n"
    "    double slopes[$_LAYERS][$_NEURONS];\n"
    "    const int sines = $_FEATURES, cosines = sines + $_WAVES;\n"
    "    int inside = 1;\n"
    "    for (int i = 0; i < $_INPUTS; i++)\n"
    "        inside = inside && inputs[i] >= @_low[i] && inputs[i] <= @_high[i];\n"
    "    @_formula(inputs, v);\n"
    "    for (int k = 0; k < $_WAVES; k++) {\n"
    "        const double phase = @_phase(v, k, e);\n"
    "        e[sines + k] = sin(phase);\n"
    "        e[cosines + k] = cos(phase);\n"
    "    }\n"
    "    @_network(e, 1, slopes, answers);\n"
    "    for (int o = 0; o < $_OUTPUTS; o++)\n"
    "        outputs[o] = v[@_scales[o]] * answers[o];\n"
    "\n"
    "    for (int i = 0; derivatives && i < $_INPUTS; i++) {\n"
    "        double d[$_STEPS], de[$_EMBEDDING], changes[$_OUTPUTS];\n"
    "        @_formula_slopes(v, i, d);\n"
    "        for (int k = 0; k < $_WAVES; k++) {\n"
    "            const double turn = @_phase(d, k, de);\n"
    "            de[sines + k] = turn * e[cosines + k];\n"
    "            de[cosines + k] = -turn * e[sines + k];\n"
    "        }\n"
    "        @_network(de, 0, slopes, changes);\n"
    "        for (int o = 0; o < $_OUTPUTS; o++)\n"
    "            derivatives[o * $_INPUTS + i] =\n"
    "                d[@_scales[o]] * answers[o] + v[@_scales[o]] * changes[o];\n"
    "    }\n"
    "    return inside;\n"
    "}\n"
    "\n"
    "#endif\n";

/* By rg_op: a step's value and its slope. A and B are its operands, and I is the step. */
static const char *const step_code[][2] = {
    [RG_OP_INPUT] = {"x[A]", "input == A"},
    [RG_OP_CONSTANT] = {"C", "0"},
    [RG_OP_SQRT] = {"sqrt(v[A])", "d[A] / (2 * v[I])"},
    [RG_OP_EXP] = {"exp(v[A])", "d[A] * v[I]"},
    [RG_OP_LOG] = {"log(v[A])", "d[A] / v[A]"},
    [RG_OP_ADD] = {"v[A] + v[B]", "d[A] + d[B]"},
    [RG_OP_SUB] = {"v[A] - v[B]", "d[A] - d[B]"},
    [RG_OP_MUL] = {"v[A] * v[B]", "d[A] * v[B] + v[A] * d[B]"},
    [RG_OP_DIV] = {"v[A] / v[B]", "(d[A] - v[I] * d[B]) / v[B]"},
    [RG_OP_MIN] = {"v[A] <= v[B] ? v[A] : v[B]", "v[A] <= v[B] ? d[A] : d[B]"},
    [RG_OP_MAX] = {"v[A] >= v[B] ? v[A] : v[B]", "v[A] >= v[B] ? d[A] : d[B]"},
};

typedef struct {
    rg_buffer text;
    const char *name;
} header;

static void add_capitals(header *h, const char *word)
{
    for (; *word; word++)
        rg_buffer_add_char(&h->text, (char)toupper((unsigned char)*word));
}

static void add_code(header *h, const char *code)
{
    for (; *code; code++)
        if (*code == '@')
            rg_buffer_add_text(&h->text, h->name);
        else if (*code == '$')
            add_capitals(h, h->name);
        else
            rg_buffer_add_char(&h->text, *code);
}

/* By way of JSON, which writes every digit and minds no locale. */
static void add_number(header *h, double value)
{
    json_t *number = json_real(value);
    rg_export_add_json(&h->text, number, 0);
    json_decref(number);
}

static void add_array(header *h, const char *declaration, const double *values, size_t count)
{
    add_code(h, declaration);
    add_code(h, "[] = {");
    for (size_t i = 0; i < count; i++) {
        add_code(h, i % NUMBERS_PER_LINE ? " " : "\n    ");
        add_number(h, values[i]);
        add_code(h, ",");
    }
    add_code(h, "\n};\n");
}

static void add_enumeration(header *h, const json_t *names, const char *last)
{
    add_code(h, "enum {\n");
    for (size_t i = 0; i < json_array_size(names); i++) {
        add_code(h, "    $_");
        add_capitals(h, json_string_value(json_array_get(names, i)));
        add_code(h, ",\n");
    }
    add_code(h, last);
    add_code(h, "\n};\n");
}

/* A question mark is escaped too, since it could start a trigraph. */
static void add_literal(header *h, const json_t *description)
{
    rg_buffer json = {0};
    rg_export_add_json(&json, description, JSON_ENSURE_ASCII | RG_READABLE_JSON);
    const char *text = rg_buffer_text(&json);
    for (size_t i = 0, width = 0; text[i]; i++, width++) {
        if (i == 0 || (width >= LITERAL_WIDTH && text[i - 1] == ' ')) {
            add_code(h, i ? "\"\n    \"" : "\n    \"");
            width = 0;
        }
        rg_buffer_printf(&h->text, strchr("\"\\?", text[i]) ? "\\%c" : "%c", text[i]);
    }
    add_code(h, "\";\n");
    h->text.failed = h->text.failed || json.failed;
    rg_buffer_free(&json);
}

static void add_interface(header *h, const rg_surrogate *s, rg_context *context)
{
    json_t *description = rg_surrogate_describe(s, context);
    add_enumeration(h, json_object_get(description, "inputs"), "    $_INPUTS");
    add_enumeration(h, json_object_get(description, "outputs"), "    $_OUTPUTS");
    double low[RG_MAX_VARIABLES], high[RG_MAX_VARIABLES];
    for (size_t i = 0; i < s->box.input_count; i++) {
        low[i] = s->box.variables[i].low;
        high[i] = s->box.variables[i].high;
    }
    add_code(h, "\n/* The trained box. */\n");
    add_array(h, "static const double @_low", low, s->box.input_count);
    add_array(h, "static const double @_high", high, s->box.input_count);
    add_code(
        h,
        "\n/* As JSON: the soil and wheel that it stands for, its errors, and how it was made. */\n"
        "static const char @_about[] =");
    add_literal(h, description);
    json_decref(description);
}

static void add_tables(header *h, const rg_surrogate *s)
{
    const rg_network *n = &s->network;
    const struct {
        const char *name;
        size_t value;
    } sizes[] = {{"STEPS", s->formula.count},   {"FEATURES", n->feature_count},
                 {"WAVES", n->frequency_count}, {"EMBEDDING", rg_network_embedding_size(n)},
                 {"NEURONS", n->neuron_count},  {"LAYERS", n->block_count + 1}};
    add_code(h, "\n/* The rest, but for the last function, is private. */\n\nenum {\n");
    for (size_t i = 0; i < RG_COUNT(sizes); i++) {
        add_code(h, i ? ",\n    $_" : "    $_");
        rg_buffer_printf(&h->text, "%s = %zu", sizes[i].name, sizes[i].value);
    }
    add_code(h, "\n};\nstatic const int @_features[] = {");
    for (size_t i = 0; i < n->feature_count; i++)
        rg_buffer_printf(&h->text, "%s%u", i ? ", " : "", s->features[i]);
    add_code(h, "};\nstatic const int @_scales[] = {");
    for (size_t i = 0; i < n->output_count; i++)
        rg_buffer_printf(&h->text, "%s%u", i ? ", " : "", s->outputs[i].scale);
    add_code(h, "};\n");
    add_array(h, "static const double @_frequencies", n->frequencies,
              n->feature_count * n->frequency_count);
    add_array(h, "static const double @_weights", n->weights, rg_network_weight_count(n));
}

static void add_steps(header *h, const rg_formula *formula, bool slopes)
{
    add_code(h,
             slopes
                 ? "static inline void @_formula_slopes(const double *v, int input, double *d)\n{\n"
                 : "\nstatic inline void @_formula(const double *x, double *v)\n{\n");
    for (rg_symbol i = 0; i < formula->count; i++) {
        const rg_formula_step *step = &formula->steps[i];
        rg_buffer_printf(&h->text, "    %c[%u] = ", slopes ? 'd' : 'v', i);
        for (const char *c = step_code[step->op][slopes]; *c; c++)
            if (*c == 'C')
                add_number(h, step->constant);
            else if (strchr("ABI", *c))
                rg_buffer_printf(&h->text, "%u", *c == 'A' ? step->a : *c == 'B' ? step->b : i);
            else
                rg_buffer_add_char(&h->text, *c);
        add_code(h, ";\n");
    }
    add_code(h, "}\n\n");
}

bool rg_surrogate_check_name(const char *name, rg_error *err)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t length = strspn(name, letters);
    return (isalpha((unsigned char)*name) && !name[length] && length <= LONGEST_NAME) ||
           rg_fail(err, "'%.80s' must be a letter, then up to %d letters, digits or underscores",
                   name, LONGEST_NAME - 1);
}

bool rg_surrogate_export_c(const rg_surrogate *surrogate, const char *name,
                           const rg_destination *to, rg_error *err)
{
    if (!rg_surrogate_check_name(name, err))
        return false;
    header h = {.name = name};
    add_code(&h, preamble);
    add_interface(&h, surrogate, to->context);
    add_tables(&h, surrogate);
    add_steps(&h, &surrogate->formula, false);
    add_steps(&h, &surrogate->formula, true);
    add_code(&h, network_code);
    add_code(&h, evaluate_code);
    return rg_export_finish(&h.text, false, to, err);
}

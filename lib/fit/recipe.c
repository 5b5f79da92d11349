#include "fit/recipe.h"

#include "io/lines.h"
#include "io/number.h"

#include <stdlib.h>
#include <string.h>

rg_recipe rg_recipe_default(void)
{
    rg_recipe recipe = {.prior = NAN};
    for (size_t i = 0; i < RG_SOIL_PARAMETERS; i++)
        recipe.low[i] = recipe.high[i] = NAN;
    return recipe;
}

int rg_parameter_find(const char *name, rg_error *err)
{
    const rg_field *field = rg_fields_find(rg_soil_fields, name);
    if (field)
        return (int)(field - rg_soil_fields);
    const char *names[RG_SOIL_PARAMETERS + 1] = {0};
    for (size_t i = 0; i < RG_SOIL_PARAMETERS; i++)
        names[i] = rg_soil_fields[i].name;
    return rg_choice_find(names, name, err);
}

typedef bool item_reader(rg_recipe *recipe, char *item, rg_error *err);

static bool add_each(rg_recipe *recipe, const char *list, item_reader *add, rg_error *err)
{
    rg_arena arena = {0};
    char *rest = rg_arena_text(&arena, list, err);
    bool ok = rest;
    while (ok && rest)
        ok = add(recipe, rg_trim(strsep(&rest, ",")), err);
    rg_arena_free(&arena);
    return ok;
}

static bool add_parameter(rg_recipe *recipe, char *item, rg_error *err)
{
    int parameter = rg_parameter_find(item, err);
    if (parameter >= 0)
        recipe->parameters |= RG_SET_OF(parameter);
    return parameter >= 0;
}

static bool add_measure(rg_recipe *recipe, char *item, rg_error *err)
{
    int measure = rg_choice_find(rg_measure_columns, item, err);
    if (measure < 0 && (measure = rg_choice_find(rg_measure_names, item, err)) < 0)
        return false;
    recipe->measures |= RG_SET_OF(measure);
    return true;
}

static bool add_bound(rg_recipe *recipe, char *item, rg_error *err)
{
    char *low = strchr(item, '='), *high = low ? strchr(low, ':') : NULL;
    if (!high)
        return rg_fail(err, "'%.80s' must be PARAMETER=LOW:HIGH", item);
    *low++ = *high++ = '\0';
    int at = rg_parameter_find(rg_trim(item), err);
    if (at < 0)
        return false;
    const rg_field *field = &rg_soil_fields[at];
    double ratio = rg_field_match(field, item) != 0 ? rg_field_match(field, item) : 1;
    if ((*low && !rg_field_parse(field, low, ratio, &recipe->low[at], err)) ||
        (*high && !rg_field_parse(field, high, ratio, &recipe->high[at], err)))
        return rg_fail_at(err, "%s", field->name);
    if (recipe->low[at] >= recipe->high[at] || recipe->low[at] >= field->max ||
        recipe->high[at] <= field->min)
        return rg_fail(err, "%s: the lower bound must be below the upper", field->name);
    return true;
}

bool rg_recipe_add_parameters(rg_recipe *recipe, const char *list, rg_error *err)
{
    return add_each(recipe, list, add_parameter, err);
}

bool rg_recipe_add_measures(rg_recipe *recipe, const char *list, rg_error *err)
{
    return add_each(recipe, list, add_measure, err);
}

bool rg_recipe_add_bounds(rg_recipe *recipe, const char *list, rg_error *err)
{
    return add_each(recipe, list, add_bound, err);
}

static void list_member(rg_set set, size_t member, const char *name, const char *separator,
                        rg_buffer *text)
{
    if (rg_set_has(set, member))
        rg_buffer_printf(text, "%s%s", set & (RG_SET_OF(member) - 1) ? separator : "", name);
}

void rg_parameters_list(rg_set parameters, const char *separator, rg_buffer *text)
{
    for (size_t i = 0; i < RG_SOIL_PARAMETERS; i++)
        list_member(parameters, i, rg_soil_fields[i].name, separator, text);
}

void rg_measures_list(rg_set measures, const char *separator, rg_buffer *text)
{
    for (size_t m = 0; m < RG_MEASURE_COUNT; m++)
        list_member(measures, m, rg_measure_names[m], separator, text);
}

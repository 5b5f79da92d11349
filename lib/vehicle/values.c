/* From a description's entries to numbers: names, references between them, and defaults. */
#include "vehicle/description_private.h"

#include "base/units.h"
#include "mesh/solids.h"
#include "vehicle/expression_private.h"

#include <stdio.h>
#include <string.h>

enum { MAX_REFERENCE_DEPTH = 64, MAX_VALUES = 2 * RG_MAX_OUTLINE, AXES = 3 };

typedef struct {
    rg_description *description;
    rg_section *section;
    rg_entry *entry;
} reference;

static bool find_in(reference *found, rg_section *section, const char *key, const rg_entry *asker)
{
    for (; section; section = section->defaults) {
        rg_entry *entry = rg_section_find(section, key);
        if (entry && entry != asker) {
            *found = (reference){found->description, section, entry};
            return true;
        }
    }
    return false;
}

/* A bare name is a parameter of the same section, a shared one, or a key of the same section. */
static bool find_bare(reference *from, const char *name, rg_error *err)
{
    rg_section *own = from->section;
    rg_section *const places[] = {
        rg_section_rules_of[own->kind].takes_parameters ? own : NULL,
        rg_description_first(from->description, RG_SECTION_VEHICLE),
        rg_description_find(from->description, rg_section_kinds[RG_SECTION_PARAMETERS], false),
        own,
    };
    rg_nearest nearest = {.word = name};
    for (size_t i = 0; i < RG_COUNT(places); i++)
        if (find_in(from, places[i], name, from->entry))
            return true;
    if (rg_key_match(from->entry->field, name) != 0)
        return rg_fail(err, "its value depends on itself");
    for (size_t i = 0; i < RG_COUNT(places); i++)
        for (const rg_entry *e = places[i] ? places[i]->entries : NULL; e; e = e->next)
            rg_nearest_offer(&nearest, e->field->name);
    if (nearest.best)
        return rg_fail(err, "unknown name '%s'; did you mean %s?", name, nearest.best);
    return rg_fail(err, "'%s' is neither a number nor a parameter", name);
}

static bool find_reference(reference *from, char *name, rg_error *err)
{
    char *key = strchr(name, '.');
    if (!key)
        return find_bare(from, name, err);
    *key++ = '\0';
    rg_section *section = rg_description_find(from->description, name, false);
    if (!section)
        return rg_description_unknown(from->description, "section", name, false, err);
    if (find_in(from, section, key, NULL))
        return true;
    if (rg_key_find(section->kind, key))
        return rg_fail(err, "%s does not give %s", name, key);
    rg_section_unknown(section, key, err);
    return rg_fail_at(err, "%s", name);
}

/* Cuts the ".x", ".y" or ".z" off a name and returns its index; -1 if there is none. */
static int cut_component(const rg_description *description, char *name)
{
    char *dot = strrchr(name, '.');
    if (!dot || dot[1] < 'x' || dot[1] > 'z' || dot[2])
        return -1;
    *dot = '\0';
    const rg_section *section =
        strchr(name, '.') ? NULL : rg_description_find(description, name, false);
    if (!section || !rg_section_find(section, dot + 1))
        return dot[1] - 'x';
    *dot = '.'; /* a parameter called x */
    return -1;
}

static bool look_up(void *user, const char *name, double *value, const char **unit, rg_error *err)
{
    reference found = *(const reference *)user;
    char path[RG_NAME_SIZE];
    snprintf(path, sizeof path, "%s", name);
    const int component = cut_component(found.description, path);
    if (!find_reference(&found, path, err))
        return false;
    if (found.entry->field->type != RG_FIELD_NUMBER)
        return rg_fail(err, "%s is not a number", name);
    if (found.entry->evaluating)
        return rg_fail(err, "its value depends on itself, by way of %s", name);
    if (!rg_description_evaluate(found.description, found.section, found.entry, err))
        return false;
    const rg_numbers numbers = found.entry->numbers;
    if (component < 0 ? numbers.count != 1 : (size_t)component >= numbers.count)
        return rg_fail(err, "%s: that key has %zu value%s", name, numbers.count,
                       component < 0 ? "s: add .x, .y or .z" : "(s)");
    found.entry->used = true;
    *value = numbers.items[component < 0 ? 0 : component];
    *unit = found.entry->field->unit;
    return true;
}

/* Whether the commas between digits are decimal ones. In a list they are if it has no decimal
 * point and separates its values in some other way. */
static bool has_decimal_commas(const char *text, bool list)
{
    bool between_digits = false, other_separator = false;
    for (const char *c = text; *c; c++) {
        const bool digit_follows = c[1] >= '0' && c[1] <= '9';
        if ((*c == '.' && digit_follows) || *c == '(')
            return false;
        between_digits |= *c == ',' && c > text && c[-1] >= '0' && c[-1] <= '9' && digit_follows;
        other_separator |= *c == ' ' || *c == '\t' || *c == ';';
    }
    return between_digits && (!list || other_separator);
}

static const char *with_decimal_points(rg_arena *arena, const rg_entry *entry, rg_error *err)
{
    const bool list = entry->field->flags & (RG_KEY_VECTOR | RG_KEY_LIST);
    const char *comma = strchr(entry->value, ',');
    if (!comma || !has_decimal_commas(entry->value, list && strchr(comma + 1, ',')))
        return entry->value;
    char *text = rg_arena_text(arena, entry->value, err);
    for (char *c = text; c && (c = strchr(c, ',')); c++)
        if (c > text && c[-1] >= '0' && c[-1] <= '9' && c[1] >= '0' && c[1] <= '9')
            *c = '.';
    return text;
}

/* An axis may be given as x, -y and so on. */
static bool parse_axis(const char *text, double values[AXES])
{
    const char *letter = text + (*text == '-' || *text == '+');
    if (*letter < 'x' || *letter > 'z' || letter[1])
        return false;
    for (int i = 0; i < AXES; i++)
        values[i] = i != *letter - 'x' ? 0 : *text == '-' ? -1 : 1;
    return true;
}

static bool evaluate(reference *self, rg_error *err)
{
    rg_entry *entry = self->entry;
    const rg_field *field = entry->field;
    const bool vector = field->flags & RG_KEY_VECTOR;
    const rg_scope scope = {field->unit, entry->ratio, look_up, self};
    const size_t most = field->flags & RG_KEY_LIST ? MAX_VALUES : vector ? AXES : 1;
    const char *text = with_decimal_points(&self->description->arena, entry, err);
    double values[MAX_VALUES];
    size_t count = AXES;
    if (!text)
        return false;
    if (!(vector && field->offset == offsetof(rg_values, axis) && parse_axis(text, values)) &&
        !(count = rg_expression_evaluate(text, &scope, values, most, err)))
        return false;
    if (vector && count != AXES)
        return rg_fail(err, "needs three values, not %zu", count);
    for (size_t i = 0; i < count; i++)
        if (!rg_field_check(field, values[i], err))
            return false;
    entry->numbers = (rg_numbers){
        rg_arena_copy(&self->description->arena, values, count, sizeof *values, err), count};
    return entry->numbers.items;
}

bool rg_description_evaluate(rg_description *description, rg_section *section, rg_entry *entry,
                             rg_error *err)
{
    if (entry->numbers.items)
        return true;
    entry->evaluating = true;
    const bool ok =
        ++description->depth <= MAX_REFERENCE_DEPTH
            ? evaluate(&(reference){description, section, entry}, err)
            : rg_fail(err, "is reached through more than %d references", MAX_REFERENCE_DEPTH);
    description->depth--;
    entry->evaluating = false;
    if (!ok && !description->located)
        rg_description_blame_entry(description, entry, err);
    description->located = !ok && description->depth > 0;
    return ok;
}

static void set_numbers(const rg_field *field, rg_values *values, rg_numbers numbers)
{
    void *member = (char *)values + field->offset;
    const double *v = numbers.items;
    if (field->flags & RG_KEY_LIST)
        *(rg_numbers *)member = numbers;
    else if (field->flags & RG_KEY_VECTOR)
        *(rg_vec3 *)member = rg_scale(rg_vec(v[0], v[1], v[2]), rg_unit_scale(field->unit));
    else
        rg_field_set(field, values, v[0]);
}

static bool bind_entry(rg_description *description, rg_section *section, rg_entry *entry,
                       rg_values *values, rg_error *err)
{
    const rg_field *field = entry->field;
    if (field->type == RG_FIELD_TEXT) {
        rg_field_set_text(field, values, entry->value);
    } else if (field->type == RG_FIELD_CHOICE) {
        const int choice = rg_choice_find(field->choices, entry->value, err);
        if (choice < 0)
            return rg_description_blame_entry(description, entry, err);
        rg_field_set(field, values, choice);
    } else if (!rg_description_evaluate(description, section, entry, err)) {
        return false;
    } else if (!entry->is_parameter) {
        set_numbers(field, values, entry->numbers);
    }
    return true;
}

bool rg_description_bind(rg_description *description, rg_section *section, rg_values *values,
                         rg_error *err)
{
    const rg_field *const *tables = rg_section_rules_of[section->kind].tables;
    *values = (rg_values){0};
    for (const rg_field *const *table = tables; *table; table++)
        for (const rg_field *field = *table; field->name; field++) {
            const double fallbacks[AXES] = {field->fallback, field->fallback, field->fallback};
            if (field->type != RG_FIELD_TEXT && !(field->flags & RG_KEY_LIST))
                set_numbers(field, values, (rg_numbers){fallbacks, AXES});
        }
    rg_section *const layers[] = {section->defaults, section};
    for (size_t i = !section->defaults; i < RG_COUNT(layers); i++)
        for (rg_entry *entry = layers[i]->entries; entry; entry = entry->next)
            if (!bind_entry(description, layers[i], entry, values, err))
                return false;
    char column[RG_NAME_SIZE];
    for (const rg_field *const *table = tables; *table; table++)
        for (const rg_field *field = *table; field->name; field++)
            if (field->flags & RG_FIELD_REQUIRED && isnan(rg_field_get(field, values)))
                return rg_fail_in(description, section, NULL, err, "needs %s",
                                  rg_field_column(field, column));
    return true;
}

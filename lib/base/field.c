#include "base/field.h"

#include "base/units.h"

#include <stdio.h>
#include <string.h>

size_t rg_fields_count(const rg_field *fields)
{
    size_t count = 0;
    while (fields[count].name)
        count++;
    return count;
}

void rg_fields_default(const rg_field *fields, void *record)
{
    for (const rg_field *field = fields; field->name; field++)
        if (field->type == RG_FIELD_TEXT)
            rg_field_set_text(field, record, NULL);
        else
            rg_field_set(field, record, field->fallback);
}

bool rg_fields_check(const rg_field *fields, const void *record, rg_error *err)
{
    for (const rg_field *field = fields; field->name; field++) {
        if (field->type == RG_FIELD_TEXT)
            continue;
        double value = rg_field_get(field, record);
        bool may_be_unknown = isnan(field->fallback) && !(field->flags & RG_FIELD_REQUIRED);
        char column[RG_NAME_SIZE];
        if (!(isnan(value) && may_be_unknown) && !rg_field_check(field, value, err))
            return rg_fail_at(err, "%s", rg_field_column(field, column));
    }
    return true;
}

const rg_field *rg_fields_find(const rg_field *fields, const char *name)
{
    char key[RG_NAME_SIZE], option[RG_NAME_SIZE], option_key[RG_NAME_SIZE];
    rg_name_key(name, key);
    for (const rg_field *field = fields; field->name; field++) {
        rg_name_key(rg_field_option(field, option), option_key);
        if (strcmp(key, option_key) == 0 || rg_name_equal(name, field->name) ||
            rg_field_match(field, name) != 0)
            return field;
    }
    return NULL;
}

char *rg_field_column(const rg_field *field, char name[RG_NAME_SIZE])
{
    snprintf(name, RG_NAME_SIZE, "%s%s%s", field->name, *field->unit ? "_" : "", field->unit);
    return name;
}

char *rg_field_option(const rg_field *field, char name[RG_NAME_SIZE])
{
    snprintf(name, RG_NAME_SIZE, "%s", field->option ? field->option : field->name);
    for (char *c = name; *c; c++)
        if (*c == '_')
            *c = '-';
    return name;
}

double rg_field_match(const rg_field *field, const char *header)
{
    if (*header >= 'a' && *header <= 'z' && *header != *field->name) /* most are settled here */
        return 0;
    char key[RG_NAME_SIZE], stem[RG_NAME_SIZE];
    rg_name_key(header, key);
    rg_name_key(field->name, stem);
    size_t length = strlen(stem);
    if (strncmp(key, stem, length) != 0)
        return 0;
    if (field->type != RG_FIELD_NUMBER)
        return key[length] == '\0';
    return rg_unit_ratio(field->unit, key + length);
}

bool rg_field_check(const rg_field *field, double value, rg_error *err)
{
    if (isnan(value))
        return rg_fail(err, "needs a value");
    if (field->type == RG_FIELD_CHOICE) {
        for (int i = 0; field->choices[i]; i++)
            if (value == i)
                return true;
        return rg_fail(err, "%g is not one of the choices", value);
    }
    if (field->flags & RG_FIELD_WHOLE && value != floor(value))
        return rg_fail(err, "%.10g is not a whole number", value);
    /* A value at a limit may have crossed it by an ulp on its way through radians. */
    const double slack = 4e-16 * fabs(value);
    bool open = field->flags & RG_FIELD_ABOVE_MIN;
    if (isfinite(value) && (open ? value > field->min : value + slack >= field->min) &&
        value - slack <= field->max)
        return true;
    const char *space = *field->unit ? " " : "";
    const char *unit = *field->unit ? rg_unit_label(field->unit) : "";
    bool percent = !*field->unit && field->max <= 1 && value / 100 <= field->max && value > 2;
    return rg_fail(err, "%.10g is out of range: it must be %s %g and at most %g%s%s%s", value,
                   open ? "above" : "at least", field->min, field->max, space, unit,
                   percent ? " (for per cent, add % to the value or _percent to the column)" : "");
}

bool rg_field_is_usual(const rg_field *field, double value)
{
    return field->usual_min == field->usual_max || value == 0 ||
           (value >= field->usual_min && value <= field->usual_max);
}

double rg_field_get(const rg_field *field, const void *record)
{
    const void *member = (const char *)record + field->offset;
    if (field->type == RG_FIELD_CHOICE)
        return *(const int *)member;
    return *(const double *)member / rg_unit_scale(field->unit);
}

void rg_field_set(const rg_field *field, void *record, double value)
{
    void *member = (char *)record + field->offset;
    if (field->type == RG_FIELD_CHOICE)
        *(int *)member = isnan(value) ? -1 : (int)value;
    else
        *(double *)member = value * rg_unit_scale(field->unit);
}

const char *rg_field_get_text(const rg_field *field, const void *record)
{
    const void *member = (const char *)record + field->offset;
    if (field->type == RG_FIELD_TEXT)
        return *(const char *const *)member;
    int index = *(const int *)member;
    return index < 0 ? NULL : field->choices[index];
}

void rg_field_set_text(const rg_field *field, void *record, const char *text)
{
    void *member = (char *)record + field->offset;
    *(const char **)member = text;
}

int rg_choice_find(const char *const *choices, const char *word, rg_error *err)
{
    char list[sizeof err->message / 2] = "";
    size_t length = 0;
    for (int i = 0; choices[i]; i++) {
        if (rg_name_equal(choices[i], word))
            return i;
        const char *joint = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        if (length < sizeof list)
            length +=
                (size_t)snprintf(list + length, sizeof list - length, "%s%s", joint, choices[i]);
    }
    rg_fail(err, "'%.80s' is not a choice: use %s", word, list);
    return -1;
}

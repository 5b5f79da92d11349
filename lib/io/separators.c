#include "io/separators.h"

#include "base/error.h"
#include "base/units.h"
#include "io/number.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

/* The bytes in the thousands separator at `text`, if exactly three digits follow it. */
static size_t group_length(const char *text, char mark)
{
    static const char *const spacers[] = {" ", "'", "’", "\u00a0", "\u202f", "\u2009"};
    size_t length = *text == (mark == '.' ? ',' : '.');
    for (size_t i = 0; !length && *text && i < RG_COUNT(spacers); i++)
        if (strncmp(text, spacers[i], strlen(spacers[i])) == 0)
            length = strlen(spacers[i]);
    return length && strspn(text + length, DIGITS) == 3 ? length : 0;
}

/* Whether `text` is a number when `mark` is the decimal one. */
static bool read_with(const char *text, char mark, char plain[RG_NAME_SIZE])
{
    if (strlen(text) >= RG_NAME_SIZE)
        return false;
    size_t sign = strncmp(text, "−", 3) == 0 ? 3 : *text == '-' || *text == '+';
    size_t lead = strspn(text + sign, DIGITS), size = sign + lead;
    bool may_group = lead >= 1 && lead <= 3 && text[sign] != '0';
    memcpy(plain, text, size);
    text += size;
    for (size_t length; may_group && (length = group_length(text, mark)); size += 3) {
        memcpy(plain + size, text + length, 3);
        text += length + 3;
    }
    if (*text == (mark == '.' ? ',' : '.'))
        return false;
    snprintf(plain + size, RG_NAME_SIZE - size, "%s", text);
    if (*text == mark)
        plain[size] = '.';
    double value;
    const char *unit = rg_number_scan(plain, &value);
    return unit && (!*unit || (!strpbrk(unit, ".,") && rg_unit_known(unit)));
}

rg_decimal rg_separators_evidence(const char *text)
{
    char plain[RG_NAME_SIZE];
    bool point = read_with(text, '.', plain), comma = read_with(text, ',', plain);
    return point == comma ? RG_DECIMAL_UNKNOWN : point ? RG_DECIMAL_POINT : RG_DECIMAL_COMMA;
}

const char *rg_separators_strip(const char *text, rg_decimal decimal, char plain[RG_NAME_SIZE])
{
    rg_decimal proven = rg_separators_evidence(text);
    if (proven != RG_DECIMAL_UNKNOWN)
        decimal = proven;
    if (decimal == RG_DECIMAL_UNKNOWN && strchr(text, ','))
        return text;
    return read_with(text, decimal == RG_DECIMAL_COMMA ? ',' : '.', plain) ? plain : text;
}

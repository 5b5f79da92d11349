/* Decimal commas and thousands separators. */
#ifndef RG_IO_SEPARATORS_H
#define RG_IO_SEPARATORS_H

#include "base/names.h"

typedef enum { RG_DECIMAL_UNKNOWN, RG_DECIMAL_POINT, RG_DECIMAL_COMMA } rg_decimal;

/* The decimal mark that `text` proves its file to use. "0,25" and "1.234,5" prove a comma;
 * "1,234" and "12" prove nothing. */
rg_decimal rg_separators_evidence(const char *text);

/* A number, perhaps with a unit after it, rewritten in `plain` with a decimal point and no
 * grouping. Anything else, and "1,234" when `decimal` is unknown, comes back as it was. */
const char *rg_separators_strip(const char *text, rg_decimal decimal, char plain[RG_NAME_SIZE]);

#endif

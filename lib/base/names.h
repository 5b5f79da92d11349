/* Comparing names as people type them. ASCII rules, whatever the locale. */
#ifndef RG_BASE_NAMES_H
#define RG_BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Bytes in a column, option or unit name, with its NUL. */
#define RG_NAME_SIZE 128

/* Equal but for letter case. */
bool rg_name_equal(const char *a, const char *b);

/* Reduces a header, key or unit to what identifies it, in lower case with no punctuation:
 * "Slip angle (°)" and "slip_angle_deg" both give "slipangledeg". */
void rg_name_key(const char *name, char key[RG_NAME_SIZE]);

/* Whether the two reduce to the same. */
bool rg_name_alike(const char *a, const char *b);

/* The bytes of the UTF-8 character that starts `text`, or 0 if it is not whole. */
size_t rg_utf8_size(const char *text);

/* The candidate that `word` is most likely a misspelling of. Start as {.word = ...}, offer every
 * candidate, then read `best`, which is NULL if none came close. */
typedef struct {
    const char *word;
    const char *best;
    size_t edits;
} rg_nearest;

void rg_nearest_offer(rg_nearest *nearest, const char *candidate);

/* Insertions, deletions, replacements and swaps from `a` to `b`, ignoring letter case. */
size_t rg_name_edits(const char *a, const char *b);

#endif

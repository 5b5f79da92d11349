/* INI files: [sections] of `key = value` lines, with comments from # or ;.
 *
 * The parser is our own because descriptions need what inih drops: the comment beside a value,
 * which is its source, the line of everything, empty sections, and lines over 200 bytes. */
#ifndef RG_IO_INI_H
#define RG_IO_INI_H

#include "base/field.h"
#include "base/memory.h"
#include "io/input.h"

enum { RG_MAX_INI_ENTRIES = 100000 };

typedef struct {
    const char *key, *value;
    const char *note; /* the comment on its line, or "" */
    size_t line;
} rg_ini_entry;

/* [part mast head] has the kind "part" and the name "mast head". */
typedef struct {
    const char *kind; /* "" for the entries above the first section */
    const char *name; /* "" if it has none */
    const char *note;
    size_t line;
    rg_ini_entry *entries;
    size_t entry_count;
} rg_ini_section;

typedef struct {
    const char *name; /* of the input */
    const char *text; /* all of it, in UTF-8 */
    rg_ini_section *sections;
    size_t section_count;
    /* Private. */
    const rg_context *context;
    rg_ini_entry *entries;
    rg_arena arena;
} rg_ini;

/* A key given twice in a section is an error. Free `ini` even after a failure. */
bool rg_ini_read(rg_ini *ini, rg_input *input, rg_error *err);
void rg_ini_free(rg_ini *ini);

/* By key, whatever its letter case and marks; NULL if there is none. */
const rg_ini_entry *rg_ini_find(const rg_ini_section *section, const char *key);

/* Fills `record` with the defaults of `fields` and then the section's values; a key is a field's
 * column name in any unit. Texts point into `ini`. A key that is neither a field nor among
 * `other_keys` (NULL, or ending with NULL) is an error that suggests the nearest. */
bool rg_ini_bind(const rg_ini *ini, const rg_ini_section *section, const rg_field *fields,
                 const char *const *other_keys, void *record, rg_error *err);

#endif

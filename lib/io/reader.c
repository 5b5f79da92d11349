#include "io/reader.h"

#include "base/names.h"
#include "io/table_h5.h"

#include <string.h>

typedef struct {
    const rg_context *context;
    rg_header_test *known;
    const void *user;
} header_hints;

/* Which rename applies to `header`; the count of them if none does. */
static size_t find_rename(const rg_context *context, const char *header)
{
    char key[RG_NAME_SIZE], old[RG_NAME_SIZE], old_key[RG_NAME_SIZE];
    rg_name_key(header, key);
    size_t i = 0;
    for (; i < context->rename_count; i++) {
        const char *rename = context->renames[i];
        snprintf(old, sizeof old, "%.*s", (int)(strrchr(rename, '=') - rename), rename);
        rg_name_key(old, old_key);
        if (strcmp(key, old_key) == 0)
            break;
    }
    return i;
}

static bool known_or_renamed(const void *user, const char *header)
{
    const header_hints *hints = user;
    return find_rename(hints->context, header) < hints->context->rename_count ||
           (hints->known && hints->known(hints->user, header));
}

bool rg_reader_open(rg_reader *reader, rg_input *input, rg_header_test *known, const void *user,
                    rg_error *err)
{
    *reader = (rg_reader){0};
    rg_context *context = input->context;
    rg_row *row = &reader->row;
    header_hints hints = {context, known, user};
    if (rg_input_is_hdf5(input))
        reader->h5 = rg_h5_reader_open(input, row, err);
    else
        reader->csv = rg_csv_open(input, known_or_renamed, &hints, row, err);
    if (!reader->h5 && !reader->csv)
        return false;
    for (size_t i = 0; i < row->column_count; i++) {
        size_t rename = find_rename(context, row->columns[i]);
        if (rename < context->rename_count) {
            row->columns[i] = strrchr(context->renames[rename], '=') + 1;
            context->rename_used[rename] = true;
        }
        for (size_t j = 0; j < i && *row->columns[i]; j++)
            if (strcmp(row->columns[i], row->columns[j]) == 0)
                return rg_fail(err, "%s:%zu: %.80s: names both column %zu and column %zu",
                               row->name, row->line, row->columns[i], j + 1, i + 1);
    }
    return true;
}

bool rg_reader_next(rg_reader *reader, rg_error *err)
{
    return reader->h5 ? rg_h5_reader_next(reader->h5, &reader->row, err)
                      : rg_csv_next(reader->csv, &reader->row, err);
}

void rg_reader_close(rg_reader *reader)
{
    rg_csv_free(reader->csv);
    rg_h5_reader_free(reader->h5);
    *reader = (rg_reader){0};
}

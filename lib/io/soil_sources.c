#include "io/soil_table.h"

#include "base/units.h"
#include "io/cases.h"
#include "io/catalog.h"
#include "wheel/soil.h"

#include <string.h>

enum { MAX_CITATIONS = 1000 };

/* A row of data/soil-sources.csv. The first that fits counts; one with no soil fits all. */
typedef struct {
    const char *soils, *parameters, *status, *source;
} citation;

typedef struct {
    rg_records catalog;
    const citation *citations;
    size_t citation_count;
    rg_arena arena;
} library;

static bool open_library(library *lib, rg_error *err)
{
    static const rg_field fields[] = {
        RG_TEXT(citation, soils, "soil", ""),
        RG_TEXT(citation, parameters, "parameters", "", .flags = RG_FIELD_REQUIRED),
        RG_TEXT(citation, status, "status", "", .flags = RG_FIELD_REQUIRED),
        RG_TEXT(citation, source, "source", "", .flags = RG_FIELD_REQUIRED),
        {0},
    };
    rg_context silent = {0};
    rg_input input;
    const rg_catalog_file *file = rg_catalog_file_at("soil-sources.csv");
    rg_input_open_memory(&input, &silent, file->path, file->bytes, file->size);
    lib->citations = rg_rows_load(&input, fields, sizeof(citation), MAX_CITATIONS,
                                  &lib->citation_count, NULL, &lib->arena, err);
    return lib->citations && rg_records_add(&lib->catalog, &silent, &rg_soil_kind, NULL, err);
}

static bool has_word(const char *words, const char *word)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0)
            return true;
    }
    return false;
}

/* A user's value that equals the catalogue's, for a soil of that name, keeps its source. */
static citation cite(const library *lib, const rg_record *soil, const rg_field *field)
{
    const rg_record *listed = rg_records_find(&lib->catalog, soil->name);
    double value = rg_field_get(field, soil->value);
    if (listed && fabs(rg_field_get(field, listed->value) - value) <= 1e-9 * fabs(value))
        for (const citation *c = lib->citations; c < lib->citations + lib->citation_count; c++)
            if ((!c->soils || has_word(c->soils, listed->name)) &&
                has_word(c->parameters, field->name))
                return *c;
    char column[RG_NAME_SIZE];
    if (isnan(rg_record_cell(soil, rg_field_column(field, column)).number))
        return (citation){.status = "estimate", .source = "the default, as the table gives none"};
    return (citation){.status = "given", .source = soil->file};
}

static const char *unit_of(const rg_field *field)
{
    if (strcmp(field->unit, "si") != 0)
        return rg_unit_label(field->unit);
    return strcmp(field->name, "kc") == 0 ? "N/m^(n+1)" : "N/m^(n+2)";
}

bool rg_soils_write_sources(const rg_records *soils, const rg_destination *to, rg_error *err)
{
    static const char *const columns[] = {"soil", "parameter", "value", "unit", "status", "source"};
    library lib = {0};
    rg_writer *writer = NULL;
    bool ok =
        open_library(&lib, err) && (writer = rg_writer_open(to, columns, RG_COUNT(columns), err));
    for (size_t i = 0; i < soils->count; i++) {
        const rg_record *soil = &soils->items[i];
        for (const rg_field *field = rg_soil_fields; ok && field->name; field++) {
            char column[RG_NAME_SIZE];
            citation c = cite(&lib, soil, field);
            const rg_cell cells[] = {rg_cell_text(soil->name),
                                     rg_cell_text(rg_field_column(field, column)),
                                     rg_cell_number(rg_field_get(field, soil->value)),
                                     rg_cell_text(unit_of(field)),
                                     rg_cell_text(c.status),
                                     rg_cell_text(c.source)};
            ok = rg_writer_add(writer, cells, err);
        }
    }
    rg_records_free(&lib.catalog);
    rg_arena_free(&lib.arena);
    return rg_writer_close(writer, ok, err);
}

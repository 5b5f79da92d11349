#include "io/ini.h"

#include "io/lines.h"
#include "io/number.h"
#include "io/separators.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INI_BYTES = 16 << 20, MAX_SECTION_ENTRIES = 1000 };

typedef struct {
    rg_ini *ini;
    size_t section_capacity, entry_count, entry_capacity;
} parser;

static bool follows_space(const char *line, const char *c)
{
    return c[-1] == ' ' || c[-1] == '\t' || (c - line >= 2 && strncmp(c - 2, "\u00a0", 2) == 0);
}

/* Cuts off the comment, which starts a line or follows a space, outside quotes. */
static const char *cut_note(char *line)
{
    bool quoted = false;
    for (char *c = line; *c; c++) {
        if (*c == '"' && (quoted || strchr(c + 1, '"')))
            quoted = !quoted;
        if (!quoted && (*c == '#' || *c == ';') && (c == line || follows_space(line, c))) {
            *c = '\0';
            return rg_trim(c + 1);
        }
    }
    return "";
}

static char *unquote(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || (*value != '"' && *value != '\'') ||
        strchr(value + 1, *value) != value + length - 1)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static bool add_section(parser *p, char *title, const char *note, size_t line, rg_error *err)
{
    rg_ini *ini = p->ini;
    if (!RG_RESERVE(ini->sections, p->section_capacity, ini->section_count + 1, err))
        return false;
    for (char *c = title; (c = strstr(c, "\u00a0"));) /* a no-break space */
        c[0] = c[1] = ' ';
    char *name = title + strcspn(title, " \t");
    if (*name)
        *name++ = '\0';
    for (char *c = title; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    ini->sections[ini->section_count++] =
        (rg_ini_section){.kind = title, .name = unquote(rg_trim(name)), .note = note, .line = line};
    return true;
}

static bool add_entry(parser *p, rg_ini_entry entry, rg_error *err)
{
    rg_ini *ini = p->ini;
    if (!RG_RESERVE(ini->entries, p->entry_capacity, p->entry_count + 1, err))
        return false;
    rg_ini_section *section = &ini->sections[ini->section_count - 1];
    if (section->entry_count == MAX_SECTION_ENTRIES)
        return rg_fail(err, "the section has more than the limit of %d keys", MAX_SECTION_ENTRIES);
    section->entries = ini->entries + p->entry_count - section->entry_count;
    const rg_ini_entry *earlier = rg_ini_find(section, entry.key);
    if (earlier)
        return rg_fail(err, "%.80s: was already given on line %zu", entry.key, earlier->line);
    ini->entries[p->entry_count++] = entry;
    section->entry_count++;
    return true;
}

static bool parse_line(parser *p, const char *original, size_t number, rg_error *err)
{
    char *line = rg_arena_text(&p->ini->arena, original, err);
    if (!line)
        return false;
    const char *note = cut_note(line = rg_trim(line));
    size_t length = strlen(line = rg_trim(line));
    if (length == 0)
        return true;
    if (p->entry_count + p->ini->section_count >= RG_MAX_INI_ENTRIES)
        return rg_fail(err, "more than the limit of %d sections and keys", RG_MAX_INI_ENTRIES);
    if (*line == '[') {
        if (line[length - 1] != ']')
            return rg_fail(err, "'%.80s' lacks its closing ]", line);
        line[length - 1] = '\0';
        return add_section(p, rg_trim(line + 1), note, number, err);
    }
    char *equals = strpbrk(line, "=:");
    if (!equals || equals == line)
        return rg_fail(err, "'%.80s' is neither a [section] nor key = value", line);
    if (!p->ini->section_count && !add_section(p, line + length, "", number, err))
        return false;
    *equals = '\0';
    return add_entry(p, (rg_ini_entry){rg_trim(line), unquote(rg_trim(equals + 1)), note, number},
                     err);
}

bool rg_ini_read(rg_ini *ini, rg_input *input, rg_error *err)
{
    *ini = (rg_ini){.context = input->context};
    parser p = {.ini = ini};
    rg_buffer text = {0};
    rg_lines lines;
    char *line;
    bool ok = rg_lines_open(&lines, input, err) &&
              (ini->name = rg_arena_text(&ini->arena, input->name, err));
    while (ok && (ok = rg_lines_next(&lines, &line, err)) && line) {
        rg_buffer_printf(&text, "%s\n", line);
        ok = text.size <= MAX_INI_BYTES || rg_fail(err, "longer than the limit of 16 MiB");
        if (!ok || !parse_line(&p, line, lines.number, err))
            ok = rg_fail_at(err, "%s:%zu", input->name, lines.number);
    }
    ok = ok && rg_buffer_check(&text, err) &&
         (ini->text = rg_arena_text(&ini->arena, rg_buffer_text(&text), err));
    /* The entries have stopped moving. */
    for (size_t i = 0, first = 0; ini->entries && i < ini->section_count; i++) {
        ini->sections[i].entries = ini->entries + first;
        first += ini->sections[i].entry_count;
    }
    rg_buffer_free(&text);
    rg_lines_close(&lines);
    return ok;
}

void rg_ini_free(rg_ini *ini)
{
    free(ini->sections);
    free(ini->entries);
    rg_arena_free(&ini->arena);
    *ini = (rg_ini){0};
}

const rg_ini_entry *rg_ini_find(const rg_ini_section *section, const char *key)
{
    for (size_t i = 0; i < section->entry_count; i++)
        if (rg_name_alike(section->entries[i].key, key))
            return &section->entries[i];
    return NULL;
}

static bool unknown_key(const char *key, const rg_field *fields, const char *const *other_keys,
                        rg_error *err)
{
    rg_nearest nearest = {.word = key};
    rg_buffer keys = {0};
    char column[RG_NAME_SIZE];
    for (const rg_field *field = fields; field->name; field++) {
        rg_buffer_add_item(&keys, rg_field_column(field, column));
        rg_nearest_offer(&nearest, field->name);
        rg_nearest_offer(&nearest, column);
        if (nearest.best == column)
            nearest.best = field->name;
    }
    for (; other_keys && *other_keys; other_keys++) {
        rg_buffer_add_item(&keys, *other_keys);
        rg_nearest_offer(&nearest, *other_keys);
    }
    const rg_field *meant = nearest.best ? rg_fields_find(fields, nearest.best) : NULL;
    if (nearest.best)
        rg_fail(err, "unknown key; did you mean %s?",
                meant ? rg_field_column(meant, column) : nearest.best);
    else
        rg_fail(err, "unknown key; this section takes %s", rg_buffer_text(&keys));
    rg_buffer_free(&keys);
    return false;
}

static bool bind_value(const rg_ini *ini, const rg_ini_entry *entry, const rg_field *field,
                       void *record, rg_error *err)
{
    if (field->type == RG_FIELD_TEXT) {
        rg_field_set_text(field, record, entry->value);
        return true;
    }
    char plain[RG_NAME_SIZE];
    double value;
    const char *text = rg_separators_strip(entry->value, RG_DECIMAL_UNKNOWN, plain);
    if (!rg_field_parse(field, text, rg_field_match(field, entry->key), &value, err))
        return false;
    if (!rg_field_is_usual(field, value))
        rg_notice(ini->context, "%s:%zu: %s: %g is unusual: is the unit right?", ini->name,
                  entry->line, entry->key, value);
    rg_field_set(field, record, value);
    return true;
}

/* The first entry that is this field's, in any unit. */
static const rg_ini_entry *entry_of(const rg_ini_section *section, const rg_field *field)
{
    for (size_t i = 0; i < section->entry_count; i++)
        if (rg_field_match(field, section->entries[i].key) != 0)
            return &section->entries[i];
    return NULL;
}

static bool bind_entry(const rg_ini *ini, const rg_ini_section *section, const rg_ini_entry *entry,
                       const rg_field *fields, const char *const *other_keys, void *record,
                       rg_error *err)
{
    for (const rg_field *field = fields; field->name; field++) {
        if (rg_field_match(field, entry->key) == 0)
            continue;
        const rg_ini_entry *first = entry_of(section, field);
        return first == entry ? bind_value(ini, entry, field, record, err)
                              : rg_fail(err, "was already given on line %zu", first->line);
    }
    for (const char *const *key = other_keys; key && *key; key++) {
        const rg_ini_entry *first = rg_ini_find(section, *key);
        if (rg_name_alike(*key, entry->key))
            return first == entry || rg_fail(err, "was already given on line %zu", first->line);
    }
    return unknown_key(entry->key, fields, other_keys, err);
}

bool rg_ini_bind(const rg_ini *ini, const rg_ini_section *section, const rg_field *fields,
                 const char *const *other_keys, void *record, rg_error *err)
{
    rg_fields_default(fields, record);
    for (size_t i = 0; i < section->entry_count; i++) {
        const rg_ini_entry *entry = &section->entries[i];
        if (!bind_entry(ini, section, entry, fields, other_keys, record, err))
            return rg_fail_at(err, "%s:%zu: %.80s", ini->name, entry->line, entry->key);
    }
    char column[RG_NAME_SIZE];
    for (const rg_field *field = fields; field->name; field++)
        if (field->flags & RG_FIELD_REQUIRED && !entry_of(section, field))
            return rg_fail(err, "%s:%zu: [%s] needs %s", ini->name, section->line, section->kind,
                           rg_field_column(field, column));
    return true;
}

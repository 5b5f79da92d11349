#include "io/catalog.h"

#include "base/names.h"

#include <stdio.h>
#include <string.h>

const rg_catalog_file *rg_catalog_file_at(const char *path)
{
    for (const rg_catalog_file *file = rg_catalog_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

static bool name_within(const rg_catalog_file *file, const char *folder, char name[RG_NAME_SIZE])
{
    size_t length = strlen(folder);
    if (strncmp(file->path, folder, length) != 0 || file->path[length] != '/')
        return false;
    const char *base = file->path + length + 1;
    snprintf(name, RG_NAME_SIZE, "%.*s", (int)strcspn(base, "."), base);
    return true;
}

const rg_catalog_file *rg_catalog_find(const char *folder, const char *name)
{
    char candidate[RG_NAME_SIZE];
    for (const rg_catalog_file *file = rg_catalog_files; file->path; file++)
        if (name_within(file, folder, candidate) && rg_name_equal(candidate, name))
            return file;
    return NULL;
}

void rg_catalog_list(const char *folder, rg_buffer *names)
{
    char name[RG_NAME_SIZE];
    for (const rg_catalog_file *file = rg_catalog_files; file->path; file++)
        if (name_within(file, folder, name))
            rg_buffer_add_item(names, name);
}

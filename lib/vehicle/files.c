#include "vehicle/files_private.h"

#include "base/names.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *rg_path_beside(const char *neighbour, const char *name, char path[RG_PATH_SIZE])
{
    const char *from = neighbour && *name != '/' ? neighbour : "";
    snprintf(path, RG_PATH_SIZE, "%.*s%s", (int)(base_name(from) - from), from, name);
    return path;
}

void rg_make_word(char *text)
{
    for (char *c = text; *c; c++)
        if (!((*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z') || (*c >= '0' && *c <= '9')))
            *c = '_';
}

bool rg_save_mesh_beside(const char *neighbour, const char *stem, const void *bytes, size_t size,
                         char name[RG_PATH_SIZE], rg_error *err)
{
    const char *base = base_name(neighbour), *dot = strrchr(base, '.');
    char folder[RG_NAME_SIZE], word[RG_NAME_SIZE], path[RG_PATH_SIZE];
    snprintf(word, sizeof word, "%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base);
    snprintf(folder, sizeof folder, "%.100s_meshes", word);
    snprintf(word, sizeof word, "%s", stem);
    rg_make_word(word);
    snprintf(name, RG_PATH_SIZE, "%s/%s.stl", folder, word);
    if (mkdir(rg_path_beside(neighbour, folder, path), 0777) != 0 && errno != EEXIST)
        return rg_fail(err, "%s: cannot make the folder: %s", path, strerror(errno));
    return rg_output_save(rg_path_beside(neighbour, name, path), true, bytes, size, err);
}

/* The files of data/, compiled in so that a tool works from any folder. */
#ifndef RG_IO_CATALOG_H
#define RG_IO_CATALOG_H

#include "base/buffer.h"

typedef struct {
    const char *path;           /* within data/, as in "vehicles/viper.ini" */
    const unsigned char *bytes; /* with a NUL after the last */
    size_t size;
} rg_catalog_file;

/* Sorted by path, and ended by one without. The build generates it. */
extern const rg_catalog_file rg_catalog_files[];

/* By exact path; NULL if there is none. */
const rg_catalog_file *rg_catalog_file_at(const char *path);

/* The file in `folder` called `name`, in any letter case and less its extension, or NULL. */
const rg_catalog_file *rg_catalog_find(const char *folder, const char *name);

/* Lists those names, with commas between. */
void rg_catalog_list(const char *folder, rg_buffer *names);

#endif

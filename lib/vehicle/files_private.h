/* Mesh files that lie beside a description or a URDF file. */
#ifndef RG_VEHICLE_FILES_PRIVATE_H
#define RG_VEHICLE_FILES_PRIVATE_H

#include "io/output.h"

/* The path of `name`, which unless absolute is relative to the folder of the file `neighbour`, or
 * with that NULL to the working folder. Returns `path`. */
const char *rg_path_beside(const char *neighbour, const char *name, char path[RG_PATH_SIZE]);

/* Replaces all but letters and digits with _, in place. */
void rg_make_word(char *text);

/* For rover.urdf, saves rover_meshes/STEM.stl, with STEM made a word, and gives that relative
 * path as `name`. */
bool rg_save_mesh_beside(const char *neighbour, const char *stem, const void *bytes, size_t size,
                         char name[RG_PATH_SIZE], rg_error *err);

#endif

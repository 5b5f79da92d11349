/* Shared by the reading and the writing of HDF5. */
#ifndef RG_IO_STORE_PRIVATE_H
#define RG_IO_STORE_PRIVATE_H

#include "io/store.h"

#include <hdf5.h>

struct rg_store {
    hid_t file;
    int scratch; /* the temporary file being written, or -1 */
    rg_context *context;
    const char *name, *kind;
    int version;
    rg_error failure; /* the first put that failed */
    rg_arena arena;
};

rg_store *rg_store_new(rg_context *context, rg_error *err);

hid_t rg_store_native_type(rg_store_type type);

/* Releases any identifier; an invalid one is ignored. */
void rg_store_release(hid_t id);

/* Moves `rows` rows from `first` on between memory and a dataset of one or two dimensions. */
bool rg_store_transfer(hid_t dataset, hid_t type, size_t first, size_t rows, const void *from,
                       void *to);

#endif

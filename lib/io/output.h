/* Output that appears under its name whole or not at all. */
#ifndef RG_IO_OUTPUT_H
#define RG_IO_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

enum { RG_PATH_SIZE = 4096 };

/* Closing one that is {0}, or that failed to open, is harmless. */
typedef struct {
    const char *name; /* for messages */
    FILE *file;
    bool seekable; /* a new file; not stdout, a device or a pipe */
    /* Private. */
    char target[RG_PATH_SIZE], temporary[RG_PATH_SIZE + 32];
} rg_output;

/* `path` NULL or "-" is stdout, which must not be a terminal if the output is `binary`. */
bool rg_output_open(rg_output *output, const char *path, bool binary, rg_error *err);

bool rg_output_write(rg_output *output, const void *bytes, size_t size, rg_error *err);

/* Writes all of another file, from its start. */
bool rg_output_copy(rg_output *output, int descriptor, rg_error *err);

/* If `ok`, checks every write and puts the file in place; if not, discards it and leaves `err`
 * alone. Returns whether the output now stands. */
bool rg_output_close(rg_output *output, bool ok, rg_error *err);

/* Open, write and close. */
bool rg_output_save(const char *path, bool binary, const void *bytes, size_t size, rg_error *err);

/* Creates an empty file in $TMPDIR and returns its descriptor, or -1. The caller unlinks `path` as
 * soon as nothing more needs the name; with `path` NULL that is done at once. */
int rg_scratch_open(char path[RG_PATH_SIZE], rg_error *err);

#endif

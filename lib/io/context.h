/* What the readers and writers of one command share. */
#ifndef RG_IO_CONTEXT_H
#define RG_IO_CONTEXT_H

#include "base/buffer.h"

enum { RG_MAX_RENAMES = 64 };

/* {0} is a silent context for library use. Release with rg_context_free(). Not for two threads at
 * once, but for rg_notice(). */
typedef struct {
    const char *tool; /* starts every notice; NULL silences them */
    bool stdin_taken;
    const char *renames[RG_MAX_RENAMES]; /* "OLD=NEW", for table headers */
    bool rename_used[RG_MAX_RENAMES];
    size_t rename_count;
    rg_buffer upstream; /* the commands that made the inputs, one a line */
    rg_buffer command;  /* this one, less the options that do not change the result */
} rg_context;

/* One line on stderr. */
void rg_notice(const rg_context *context, const char *format, ...) RG_PRINTF(2, 3);

/* Adds an input's history, unless it is already there. */
void rg_context_inherit(rg_context *context, const char *history);

void rg_context_free(rg_context *context);

#endif

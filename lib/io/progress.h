/* A progress line with the time left, for work that outlasts two seconds at a terminal. */
#ifndef RG_IO_PROGRESS_H
#define RG_IO_PROGRESS_H

#include "io/context.h"

typedef struct {
    const char *tool; /* NULL when nothing is to be shown */
    const char *activity;
    double start_s, next_s;
    bool shown;
} rg_progress;

/* `activity` is a word such as "driving". */
rg_progress rg_progress_start(const rg_context *context, const char *activity);

/* `done` runs from 0 to 1; NAN shows only the time spent. Call from one thread at a time. */
void rg_progress_update(rg_progress *progress, double done);

/* Wipes the line. */
void rg_progress_finish(rg_progress *progress);

/* A monotonic clock. */
double rg_clock_s(void);

#endif

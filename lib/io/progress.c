#include "io/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_START_S 2.0
#define REDRAW_S 0.25
#define WIPE_LINE "\r\033[K"

double rg_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

rg_progress rg_progress_start(const rg_context *context, const char *activity)
{
    double now_s = rg_clock_s();
    return (rg_progress){.tool = isatty(STDERR_FILENO) ? context->tool : NULL,
                         .activity = activity,
                         .start_s = now_s,
                         .next_s = now_s + QUIET_START_S};
}

void rg_progress_update(rg_progress *progress, double done)
{
    if (!progress->tool)
        return;
    double now_s = rg_clock_s(), spent_s = now_s - progress->start_s;
    if (now_s < progress->next_s)
        return;
    progress->next_s = now_s + REDRAW_S;
    progress->shown = true;
    fprintf(stderr, WIPE_LINE "%s: %s, ", progress->tool, progress->activity);
    if (done > 1e-6 && done <= 1) {
        long left_s = (long)(spent_s * (1 - done) / done + 0.5);
        fprintf(stderr, "%.0f %%, %ld:%02ld left", 100 * done, left_s / 60, left_s % 60);
    } else {
        fprintf(stderr, "%.0f s so far", spent_s);
    }
}

void rg_progress_finish(rg_progress *progress)
{
    if (progress->shown)
        fputs(WIPE_LINE, stderr);
    progress->shown = false;
}

#include "sim/scenario.h"

const char *const rg_run_status_names[] = {"ok",      "stalled",     "tipped", "off-map",
                                           "arrived", "interrupted", NULL};

#define KERNELS rg_kernels_portable
#define LANES 2
#define TILE_ROWS 4
#include "surrogate/kernels_body_private.h"

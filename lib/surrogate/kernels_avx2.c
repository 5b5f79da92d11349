#define KERNELS rg_kernels_avx2
#define LANES 4
#define TILE_ROWS 4
#include "surrogate/kernels_body_private.h"

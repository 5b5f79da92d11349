#define KERNELS rg_kernels_avx512
#define LANES 8
#define TILE_ROWS 8
#include "surrogate/kernels_body_private.h"

/* Colours: sRGB's transfer curve, and the map in which fields are painted. */
#ifndef RG_RENDER_COLOURS_H
#define RG_RENDER_COLOURS_H

#include "base/vec.h"

/* Both in 0..1. */
double rg_srgb_encode(double linear);
double rg_srgb_decode(double encoded);

/* Viridis, in linear RGB. `share` is clamped to 0..1. */
rg_vec3 rg_colour_map(double share);

#endif

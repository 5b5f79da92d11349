/* Detail too fine for geometry, baked into squares that tile. */
#ifndef RG_RENDER_TEXTURE_PRIVATE_H
#define RG_RENDER_TEXTURE_PRIVATE_H

#include "base/error.h"
#include "render/maths_private.h"

enum { RG_TEXTURE_SHIFT = 9, RG_TEXTURE_SIDE = 1 << RG_TEXTURE_SHIFT, RG_TEXTURE_LEVELS = 6 };

/* Each level is half as wide as the last. All lie in the first one's block. */
typedef struct {
    rg_rgb *levels[RG_TEXTURE_LEVELS];
} rg_texture;

/* Rough ground lit from +u, with its own tiny shadows. A channel is the brightness, over its mean,
 * for the square root of the Sun's incidence cosine at 0.2, 0.4, 0.6 and 0.8. Storing light rather
 * than slopes means that a coarser level is the true average, and so ground is as bright far off
 * as close by. */
bool rg_texture_bake_clods(rg_texture *texture, rg_error *err);
bool rg_texture_bake_pits(rg_texture *texture, rg_error *err);

static inline double rg_texture_under_sun(rg_rgb texel, double mu0)
{
    double channel = rg_clamp(5 * sqrt(mu0) - 1, 0, 2.999);
    int below = (int)channel;
    return rg_lerp(texel[below], texel[below + 1], channel - below);
}

/* Crumpled foil: its slopes along u and v. */
bool rg_texture_bake_foil(rg_texture *texture, rg_error *err);

void rg_texture_free(rg_texture *texture);

/* `u` and `v` are in texels of level 0. */
static inline rg_rgb rg_texture_at(const rg_texture *texture, int level, double u, double v)
{
    enum { BITS = 8, ONE = 1 << BITS };
    int shift = RG_TEXTURE_SHIFT - level;
    int64_t x = ((int64_t)(u * ONE) >> level) - ONE / 2,
            y = ((int64_t)(v * ONE) >> level) - ONE / 2;
    int64_t mask = (1 << shift) - 1, i = x >> BITS & mask, next = (i + 1) & mask;
    const rg_rgb *low = texture->levels[level] + ((y >> BITS & mask) << shift);
    const rg_rgb *high = texture->levels[level] + ((((y >> BITS) + 1) & mask) << shift);
    float across = (float)(x & (ONE - 1)) / ONE, up = (float)(y & (ONE - 1)) / ONE;
    rg_rgb a = low[i] + (low[next] - low[i]) * across,
           b = high[i] + (high[next] - high[i]) * across;
    return a + (b - a) * up;
}

#endif

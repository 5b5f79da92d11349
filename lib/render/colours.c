#include "render/colours.h"

#include "base/error.h"

double rg_srgb_encode(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double rg_srgb_decode(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

rg_vec3 rg_colour_map(double share)
{
    /* Even steps along Smith and van der Walt's map (CC0), in sRGB. */
    static const rg_vec3 stops[] = {
        {68, 1, 84},    {72, 36, 117},  {65, 68, 135},  {53, 95, 141},
        {42, 120, 142}, {33, 145, 140}, {34, 168, 132}, {68, 191, 112},
        {122, 209, 81}, {189, 223, 38}, {253, 231, 37},
    };
    const size_t steps = RG_COUNT(stops) - 1;
    double along = rg_clamp(share, 0, 1) * (double)steps;
    size_t i = along < (double)steps ? (size_t)along : steps - 1;
    rg_vec3 c = rg_add_scaled(stops[i], rg_sub(stops[i + 1], stops[i]), along - (double)i);
    return rg_vec(rg_srgb_decode(c.x / 255), rg_srgb_decode(c.y / 255), rg_srgb_decode(c.z / 255));
}

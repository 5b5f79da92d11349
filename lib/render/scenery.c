/* Scenery is a sum of octaves, each twice the size of the last: a layer of noise and a scatter of
 * craters. Both come from hashes of the map's coordinates, so they never repeat. An octave fades
 * out where the mesh is too coarse for it, and near what was simulated. */
#include "render/maths_private.h"
#include "render/terrain_private.h"

enum { OCTAVES = 18, NOISE_SEED = 100, CRATER_SEED = 200 };

#define SMALLEST_M 0.04
#define GOLDEN_ANGLE_RAD 2.399963
#define TONE_PER_OCTAVE 0.05
#define UNFELT_M 0.004       /* an octave may be this high in the corridor */
#define SITE_SHARE (1 / 12.) /* of its extent: the largest octave within a site */
#define SITE_LARGEST_M 8.0

/* Craters in equilibrium number about 0.08 / D^2 a square metre above a diameter D, at any size. */
#define CRATER_CELL 2.0 /* in sizes; a cell holds one crater at most */
#define CRATER_CHANCE 0.42
#define CRATER_SMALLEST_M 0.15
#define CRATER_LARGEST_M 700.0
#define FRESH_DEPTH 0.17 /* per diameter */
#define WORN_DEPTH 0.025
#define EJECTA_TONE 0.16

typedef struct {
    double spacing_m[RG_SHEET_POINTS]; /* that the focus wants */
    double off_path_m[RG_SHEET_POINTS], off_site_m[RG_SHEET_POINTS];
    double finest_m, site_largest_m;
} surroundings;

/* Clods are steep, plains gentle, and hills somewhat steeper again. */
static double steepness(double size_m)
{
    return 0.028 + 0.075 * rg_ramp(log2(size_m), -0.5, -4) + 0.035 * rg_ramp(log2(size_m), 8, 11);
}

double rg_scenery_outside_site_m(const rg_terrain *terrain, double x_m, double y_m)
{
    if (rg_site_is_plane(terrain->subject->site))
        return INFINITY;
    rg_extent e = rg_site_extent(terrain->subject->site);
    double x = rg_max(0, rg_max(e.x_min_m - x_m, x_m - e.x_max_m));
    double y = rg_max(0, rg_max(e.y_min_m - y_m, y_m - e.y_max_m));
    return sqrt(x * x + y * y);
}

static void survey(const rg_terrain *terrain, const rg_sheet *sheet, surroundings *around)
{
    rg_extent e = rg_site_extent(terrain->subject->site);
    double site_m = rg_min(e.x_max_m - e.x_min_m, e.y_max_m - e.y_min_m);
    around->site_largest_m = rg_min(SITE_SHARE * site_m, SITE_LARGEST_M);
    around->finest_m = INFINITY;
    for (int k = 0; k < RG_SHEET_POINTS; k++) {
        rg_vec3 p = {sheet->x_m[k % RG_SHEET_SIDE], sheet->y_m[k / RG_SHEET_SIDE], sheet->z_m[k]};
        double distance_m = rg_focus_distance_m(&terrain->focus, p);
        around->spacing_m[k] =
            rg_max(rg_focus_spacing_m(&terrain->focus, distance_m), terrain->cell_m);
        around->finest_m = rg_min(around->finest_m, around->spacing_m[k]);
        around->off_path_m[k] = rg_corridor_distance_m(&sheet->corridor, p.x, p.y);
        around->off_site_m[k] = rg_scenery_outside_site_m(terrain, p.x, p.y);
    }
}

/* The share that stands of a feature so wide and so high. */
static double presence(const surroundings *around, int k, double size_m, double height_m)
{
    double off_m = around->off_path_m[k];
    if (size_m > around->site_largest_m)
        off_m = rg_min(off_m, around->off_site_m[k]);
    double share = rg_ramp(size_m, 1.5 * around->spacing_m[k], 3 * around->spacing_m[k]);
    return off_m >= size_m
               ? share
               : share * rg_max(rg_ramp(off_m, 0, size_m), rg_min(1, UNFELT_M / height_m));
}

/* A wheel smooths what it rolls over. */
static double unpressed(const rg_sheet *sheet, int k)
{
    return sheet->relief[k].sinkage_m > 0 ? 0.3 : 1;
}

static void add_noise(rg_sheet *sheet, const surroundings *around, int octave, double size_m)
{
    double c = cos(octave * GOLDEN_ANGLE_RAD) / size_m, s = sin(octave * GOLDEN_ANGLE_RAD) / size_m;
    double height_m = steepness(size_m) * size_m;
    for (int row = 0, k = 0; row < RG_SHEET_SIDE; row++)
        for (int column = 0; column < RG_SHEET_SIDE; column++, k++) {
            double x_m = sheet->x_m[column], y_m = sheet->y_m[row];
            double noise = presence(around, k, size_m, height_m) *
                           rg_mottle(c * x_m + s * y_m, c * y_m - s * x_m,
                                     (uint64_t)NOISE_SEED + (uint64_t)octave);
            sheet->z_m[k] += height_m * noise * unpressed(sheet, k);
            sheet->tone[k] += TONE_PER_OCTAVE * noise;
        }
}

/* The columns or rows from `*first` to `*last` hold all within `reach_m` of `centre_m`. */
static void span(const double *at_m, double cell_m, double centre_m, double reach_m, int *first,
                 int *last)
{
    *first = (int)rg_clamp((centre_m - reach_m - at_m[0]) / cell_m, 0, RG_SHEET_SIDE);
    *last = (int)rg_clamp((centre_m + reach_m - at_m[0]) / cell_m + 1, -1, RG_SHEET_SIDE - 1);
}

static void add_crater(rg_sheet *sheet, const surroundings *around, double x_m, double y_m,
                       double diameter_m, double wear)
{
    double depth_m = diameter_m * rg_lerp(FRESH_DEPTH, WORN_DEPTH, wear);
    double radius_m = diameter_m / 2, reach_m = RG_CRATER_REACH * radius_m;
    double ejecta = EJECTA_TONE * rg_ramp(wear, 0.5, 0);
    int left, right, bottom, top;
    span(sheet->x_m, sheet->cell_m, x_m, reach_m, &left, &right);
    span(sheet->y_m, sheet->cell_m, y_m, reach_m, &bottom, &top);
    for (int row = bottom; row <= top; row++)
        for (int column = left; column <= right; column++) {
            double x = sheet->x_m[column] - x_m, y = sheet->y_m[row] - y_m;
            double r = sqrt(x * x + y * y) / radius_m;
            int k = row * RG_SHEET_SIDE + column;
            if (r >= RG_CRATER_REACH)
                continue;
            double share = presence(around, k, radius_m, depth_m);
            sheet->z_m[k] += share * depth_m * rg_crater_profile(r, wear) * unpressed(sheet, k);
            sheet->tone[k] += share * ejecta * rg_ramp(r, RG_CRATER_REACH, 1);
        }
}

static void add_craters(rg_sheet *sheet, const surroundings *around, int octave, double size_m)
{
    double cell_m = CRATER_CELL * size_m, reach_m = RG_CRATER_REACH * size_m;
    int64_t left = rg_floor_index((sheet->x_m[0] - reach_m) / cell_m);
    int64_t right = rg_floor_index((sheet->x_m[RG_SHEET_SIDE - 1] + reach_m) / cell_m);
    int64_t top = rg_floor_index((sheet->y_m[RG_SHEET_SIDE - 1] + reach_m) / cell_m);
    for (int64_t j = rg_floor_index((sheet->y_m[0] - reach_m) / cell_m); j <= top; j++)
        for (int64_t i = left; i <= right; i++) {
            uint64_t state = rg_hash_at((uint64_t)CRATER_SEED + (uint64_t)octave, i, j);
            if (rg_random(&state) > CRATER_CHANCE)
                continue;
            double x_m = ((double)i + rg_random(&state)) * cell_m;
            double y_m = ((double)j + rg_random(&state)) * cell_m;
            double diameter_m = size_m / sqrt(1 - 0.75 * rg_random(&state));
            add_crater(sheet, around, x_m, y_m, diameter_m, cbrt(rg_random(&state)));
        }
}

void rg_scenery_add(const rg_terrain *terrain, rg_sheet *sheet)
{
    surroundings around;
    survey(terrain, sheet, &around);
    for (int octave = 0; octave < OCTAVES; octave++) {
        double size_m = ldexp(SMALLEST_M, octave);
        if (size_m <= 1.5 * around.finest_m)
            continue;
        add_noise(sheet, &around, octave, size_m);
        if (size_m >= CRATER_SMALLEST_M && size_m <= CRATER_LARGEST_M)
            add_craters(sheet, &around, octave, size_m);
    }
}

/* A wheel stamps its whole footprint about every cell of its way. Each cell keeps the envelope of
 * those stamps, as exact samples of smooth shapes, so no direction or turn is a special case. */
#include "terrain/relief.h"

#include "base/units.h"
#include "terrain/noise.h"
#include "terrain/tiles.h"

#include <stdlib.h>

#define TAN_REPOSE 0.7813 /* 38 degrees */
#define BERM_SHARE 0.3    /* of a rut's cross-section, in its two berms; the rest is compaction */
#define MARK_DEPTH 0.6    /* of the grouser height */
#define MARK_REACH 0.2    /* half a mark's width, in pitches */

/* In cells: the narrowest shapes that a grid shows without steps or beads. */
#define LEAST_BERM_WIDTH 4.0
#define LEAST_MARK_REACH 2.0
#define CREASE_REACH 0.75

/* In cells, at most. Points come a little more than one apart. */
#define STAMP_SPACING 1.5

/* A rim without grousers smooths a floor that lies no more than this below it. */
#define REBOUND_M 0.002

/* Above any berm. Ceilings are kept as depths below it, so that an untouched cell is zero. */
#define SKY_M 4.0

enum {
    MAX_CELLS_PER_WHEEL = 1000, /* along its radius or width */
    MAX_STRIDE = 1000,          /* cells or grousers between two points; more is a jump */
    MAX_TILES = 1 << 20,        /* 6 GiB */
};

/* The surface is the lower of the berm and the ceiling, less the mark. */
typedef struct {
    float cut_m; /* of the ceiling, below SKY_M: the floors and walls of ruts, carried on upward */
    float berm_m, mark_m;
    float sinkage_m, normal_stress_Pa, shear_stress_Pa;
} cell;

typedef struct {
    rg_wheel shape;
    double mark_depth_m, mark_reach_m; /* the depth is 0 if the grid is too coarse for marks */
    rg_track_point last;
    bool started;
} wheel_track;

struct rg_relief {
    const rg_site *site;
    double cell_m;
    wheel_track *wheels;
    size_t wheel_count;
    rg_tiles tiles;
};

/* One footprint. Lengths are along the ground, and depths along its normal. */
typedef struct {
    const wheel_track *wheel;
    rg_track_point at;
    double cell_m;
    double facing;            /* 1 or -1: the side on which it meets new ground */
    double along[2], left[2]; /* per metre of x and y */
    double upright;           /* metres of z per metre along the normal */
    double half_length_m, half_width_m;
    double berm_from_m, berm_per_m, berm_scale_m;
} stamp;

/* Changes `count` cells of a row. The first is at (`along_m`, `left_m`) from the axle. */
typedef void row_function(const stamp *s, cell *cells, size_t count, double along_m, double left_m);

static wheel_track track_of(rg_wheel shape, double cell_m)
{
    wheel_track wheel = {.shape = shape, .mark_reach_m = LEAST_MARK_REACH * cell_m};
    if (!(shape.grouser_count >= 1 && shape.grouser_height_m > 0))
        return wheel;
    double pitch_m = 2 * RG_PI * (shape.radius_m + shape.grouser_height_m) / shape.grouser_count;
    if (pitch_m >= 1.5 * wheel.mark_reach_m)
        wheel.mark_depth_m = MARK_DEPTH * shape.grouser_height_m;
    wheel.mark_reach_m =
        rg_max(wheel.mark_reach_m, rg_min(MARK_REACH * pitch_m, shape.grouser_height_m));
    return wheel;
}

rg_relief *rg_relief_create(const rg_site *site, const rg_wheel *wheels, size_t wheel_count,
                            double cell_m, rg_error *err)
{
    for (size_t i = 0; i < wheel_count; i++)
        if (!(cell_m > 0 && rg_max(wheels[i].radius_m + wheels[i].grouser_height_m,
                                   wheels[i].width_m) <= MAX_CELLS_PER_WHEEL * cell_m)) {
            rg_fail(err, "cells of %g m are too small: a wheel may span %d of them", cell_m,
                    MAX_CELLS_PER_WHEEL);
            return NULL;
        }
    rg_relief *relief = rg_alloc(1, sizeof *relief, err);
    wheel_track *tracks = relief ? rg_alloc(wheel_count, sizeof *tracks, err) : NULL;
    if (!tracks) {
        free(relief);
        return NULL;
    }
    for (size_t i = 0; i < wheel_count; i++)
        tracks[i] = track_of(wheels[i], cell_m);
    *relief = (rg_relief){site, cell_m, tracks, wheel_count, {.cell_size = sizeof(cell)}};
    return relief;
}

void rg_relief_free(rg_relief *relief)
{
    if (!relief)
        return;
    rg_tiles_free(&relief->tiles);
    free(relief->wheels);
    free(relief);
}

/* A berm rises from the top of the wall as H t (1 - t)^2, with t from 0 to 1 over its width W. Its
 * area is H W / 12, and with H = W tan(repose) it carries the wall's slope on. */
static void shape_berms(stamp *s)
{
    double depth_m = s->at.sinkage_m, wall_m = depth_m / TAN_REPOSE;
    double area_m2 = BERM_SHARE / 2 * depth_m * (s->wheel->shape.width_m + wall_m);
    double width_m = rg_max(sqrt(12 * area_m2 / TAN_REPOSE), LEAST_BERM_WIDTH * s->cell_m);
    s->berm_from_m = s->wheel->shape.width_m / 2 + wall_m;
    s->berm_per_m = 1 / width_m;
    s->berm_scale_m = 12 * area_m2 / width_m;
    s->half_width_m = s->berm_from_m + width_m;
}

static stamp stamp_at(const rg_relief *relief, const wheel_track *wheel, rg_track_point at,
                      double facing)
{
    at.sinkage_m = rg_min(at.sinkage_m, wheel->shape.radius_m);
    stamp s = {wheel, at, relief->cell_m, facing};
    rg_ground ground;
    rg_site_ground(relief->site, at.x_m, at.y_m, &ground);
    double east = cos(at.heading_rad), north = sin(at.heading_rad);
    rg_vec3 up = rg_ground_normal(ground);
    rg_vec3 along =
        rg_normalize(rg_vec(east, north, east * ground.slope_x + north * ground.slope_y));
    rg_vec3 left = rg_cross(up, along);
    s.along[0] = along.x + along.z * ground.slope_x;
    s.along[1] = along.y + along.z * ground.slope_y;
    s.left[0] = left.x + left.z * ground.slope_x;
    s.left[1] = left.y + left.z * ground.slope_y;
    s.upright = 1 / up.z;
    /* To where the rim stands as far above the ground as it is sunk, clear of any berm. */
    s.half_length_m =
        rg_max(2 * sqrt(wheel->shape.radius_m * at.sinkage_m), wheel->mark_reach_m + s.cell_m) +
        s.cell_m;
    shape_berms(&s);
    return s;
}

/* max(x, 0), with the corner rounded from -reach to reach. */
static inline double soft_ramp(double x, double reach)
{
    double within = rg_clamp(x + reach, 0, 2 * reach);
    return within * within * (0.25 / reach) + rg_max(x - reach, 0);
}

/* From 1 at x = 0 down to 0 at x = 1, level at both. */
static inline double fall(double x)
{
    x = rg_clamp(x, 0, 1);
    return 1 - x * x * (3 - 2 * x);
}

static inline void keep_most(float *kept, double value)
{
    *kept = *kept > (float)value ? *kept : (float)value;
}

/* How far the floor in a cell lies below this stamp's. */
static inline double gap_m(const stamp *s, const cell *c)
{
    return rg_max(c->cut_m - SKY_M - s->at.sinkage_m * s->upright, 0);
}

/* Just ahead of its own newest mark, a wheel wipes out those of earlier ones. */
static inline void wipe_mark(const stamp *s, cell *c, double along_m, double outside_m)
{
    const wheel_track *wheel = s->wheel;
    double ahead_m = along_m * s->facing - wheel->mark_reach_m;
    if (ahead_m <= 0 || ahead_m > 2 * s->cell_m ||
        gap_m(s, c) > wheel->shape.grouser_height_m + REBOUND_M)
        return;
    c->mark_m *= (float)(1 - fall((outside_m / s->cell_m - 1) / 2));
}

static void press_row(const stamp *restrict s, cell *restrict cells, size_t count, double along_m,
                      double left_m)
{
    const rg_wheel *shape = &s->wheel->shape;
    double curvature_per_m = 0.5 / shape->radius_m, per_sinkage_m = 1 / s->at.sinkage_m;
    for (cell *c = cells; c < cells + count; c++) {
        /* The footprint is level as far as halfway to the next. */
        double off_axle_m = rg_max(fabs(along_m) - STAMP_SPACING / 2 * s->cell_m, 0);
        double depth_m = s->at.sinkage_m - off_axle_m * off_axle_m * curvature_per_m;
        double share = rg_max(depth_m, 0) * per_sinkage_m;
        double outside_m = fabs(left_m) - shape->width_m / 2;
        double wall_m = TAN_REPOSE * soft_ramp(outside_m, CREASE_REACH * s->cell_m);
        double t = rg_clamp((fabs(left_m) - s->berm_from_m) * s->berm_per_m, 0, 1);
        keep_most(&c->cut_m, SKY_M + (depth_m - wall_m) * s->upright);
        keep_most(&c->berm_m, share * s->berm_scale_m * t * (1 - t) * (1 - t) * s->upright);
        if (outside_m <= 0) {
            keep_most(&c->sinkage_m, depth_m);
            keep_most(&c->normal_stress_Pa, share * s->at.normal_stress_Pa);
            keep_most(&c->shear_stress_Pa, share * s->at.shear_stress_Pa);
        }
        if (c->mark_m > 0)
            wipe_mark(s, c, along_m, outside_m);
        along_m += s->along[0] * s->cell_m;
        left_m += s->left[0] * s->cell_m;
    }
}

static void mark_row(const stamp *s, cell *cells, size_t count, double along_m, double left_m)
{
    const wheel_track *wheel = s->wheel;
    for (cell *c = cells; c < cells + count; c++) {
        double outside_m = fabs(left_m) - wheel->shape.width_m / 2;
        double share =
            fall(fabs(along_m) / wheel->mark_reach_m) * fall((outside_m / s->cell_m + 2) / 3);
        keep_most(&c->mark_m, share * wheel->mark_depth_m * s->upright - gap_m(s, c));
        along_m += s->along[0] * s->cell_m;
        left_m += s->left[0] * s->cell_m;
    }
}

/* Narrows [*low, *high] to the x for which |offset + rate x| <= limit. */
static void clip(double offset, double rate, double limit, double *low, double *high)
{
    if (rate == 0) {
        *high = fabs(offset) <= limit ? *high : *low - 1;
        return;
    }
    double one = (-limit - offset) / rate, other = (limit - offset) / rate;
    *low = rg_clamp(rg_min(one, other), *low, *high + 1);
    *high = rg_clamp(rg_max(one, other), *low - 1, *high);
}

static bool apply(rg_relief *relief, const stamp *s, row_function *change, rg_extent *changed,
                  rg_error *err)
{
    if (relief->tiles.tile_count > MAX_TILES)
        return rg_fail(err,
                       "the ruts cover more than the limit of %d million cells; use larger ones",
                       MAX_TILES / 1000 * RG_TILE_SIDE * RG_TILE_SIDE / 1000);
    double cell_m = s->cell_m, reach_m = hypot(s->half_length_m, s->half_width_m);
    rg_extent box = rg_extent_around(s->at.x_m, s->at.y_m, reach_m);
    if (changed)
        *changed = rg_extent_join(*changed, box);
    for (int64_t j = rg_floor_index(box.y_min_m / cell_m) + 1; (double)j * cell_m <= box.y_max_m;
         j++) {
        double north_m = (double)j * cell_m - s->at.y_m, west_m = -reach_m, east_m = reach_m;
        clip(north_m * s->along[1], s->along[0], s->half_length_m, &west_m, &east_m);
        clip(north_m * s->left[1], s->left[0], s->half_width_m, &west_m, &east_m);
        int64_t end = rg_floor_index((s->at.x_m + east_m) / cell_m) + 1;
        for (int64_t i = rg_floor_index((s->at.x_m + west_m) / cell_m) + 1, run; i < end;
             i += run) {
            run = RG_TILE_SIDE - (i & (RG_TILE_SIDE - 1));
            run = run < end - i ? run : end - i;
            cell *cells = rg_tiles_touch(&relief->tiles, i, j, err);
            if (!cells)
                return false;
            double x_m = (double)i * cell_m - s->at.x_m;
            change(s, cells, (size_t)run, x_m * s->along[0] + north_m * s->along[1],
                   x_m * s->left[0] + north_m * s->left[1]);
        }
    }
    return true;
}

static rg_track_point between(const rg_track_point *a, const rg_track_point *b, double share)
{
    return (rg_track_point){
        .x_m = rg_lerp(a->x_m, b->x_m, share),
        .y_m = rg_lerp(a->y_m, b->y_m, share),
        .heading_rad =
            a->heading_rad + share * remainder(b->heading_rad - a->heading_rad, 2 * RG_PI),
        .sinkage_m = rg_lerp(a->sinkage_m, b->sinkage_m, share),
        .normal_stress_Pa = rg_lerp(a->normal_stress_Pa, b->normal_stress_Pa, share),
        .shear_stress_Pa = rg_lerp(a->shear_stress_Pa, b->shear_stress_Pa, share),
    };
}

/* A wheel's way from one point to the next. */
typedef struct {
    const wheel_track *wheel;
    const rg_track_point *from, *to;
    double facing;
    double first_pitch, pitches; /* its spin, in grousers */
} stride;

/* Prints each grouser that passes the bottom from one share of the stride to another. */
static bool print_marks(rg_relief *relief, const stride *way, double from, double to,
                        rg_extent *changed, rg_error *err)
{
    double sign = way->pitches < 0 ? -1 : 1, first = sign * way->first_pitch,
           all = sign * way->pitches;
    int64_t last = rg_floor_index(first + to * all);
    for (int64_t grouser = rg_floor_index(first + from * all) + 1; grouser <= last; grouser++) {
        rg_track_point at = between(way->from, way->to, ((double)grouser - first) / all);
        if (at.sinkage_m <= 0)
            continue;
        stamp s = stamp_at(relief, way->wheel, at, way->facing);
        s.half_length_m = way->wheel->mark_reach_m;
        s.half_width_m = way->wheel->shape.width_m / 2 + s.cell_m;
        if (!apply(relief, &s, mark_row, changed, err))
            return false;
    }
    return true;
}

/* How far the edge of its tread has gone, in cells. */
static double cells_moved(const rg_relief *relief, const stride *way)
{
    double turn_rad = remainder(way->to->heading_rad - way->from->heading_rad, 2 * RG_PI);
    return (hypot(way->to->x_m - way->from->x_m, way->to->y_m - way->from->y_m) +
            fabs(turn_rad) * way->wheel->shape.width_m / 2) /
           relief->cell_m;
}

static stride stride_to(const rg_relief *relief, const wheel_track *wheel, const rg_track_point *to)
{
    const rg_track_point *from = &wheel->last;
    stride way = {wheel, from, to};
    if (!wheel->started || from->sinkage_m <= 0 || cells_moved(relief, &way) > MAX_STRIDE)
        return (stride){wheel, to, to};
    double spin_rad = to->spin_rad - from->spin_rad;
    double advance_m =
        (to->x_m - from->x_m) * cos(to->heading_rad) + (to->y_m - from->y_m) * sin(to->heading_rad);
    /* By its rim or its axle, whichever moves more. */
    way.facing = spin_rad * wheel->shape.radius_m + advance_m < 0 ? -1 : 1;
    double per_rad = wheel->shape.grouser_count / (2 * RG_PI);
    if (wheel->mark_depth_m > 0 && fabs(spin_rad * per_rad) <= MAX_STRIDE) {
        way.first_pitch = fmod(from->spin_rad * per_rad, 1);
        way.pitches = spin_rad * per_rad;
    }
    return way;
}

static bool is_sound(const rg_relief *relief, const rg_track_point *point)
{
    return point->wheel >= 0 && point->wheel < (double)relief->wheel_count &&
           rg_extent_holds(rg_extent_around(0, 0, 2 * RG_MAX_COORDINATE_M), point->x_m,
                           point->y_m) &&
           fabs(point->heading_rad) + fabs(point->spin_rad) + fabs(point->sinkage_m) +
                   fabs(point->normal_stress_Pa) + fabs(point->shear_stress_Pa) <
               1e15;
}

bool rg_relief_add(rg_relief *relief, const rg_track_point *point, rg_extent *changed,
                   rg_error *err)
{
    if (!is_sound(relief, point))
        return rg_fail(err, "a point of the wheels' tracks is damaged");
    wheel_track *wheel = &relief->wheels[(size_t)point->wheel];
    stride way = stride_to(relief, wheel, point);
    int steps = 1 + (int)(cells_moved(relief, &way) / STAMP_SPACING);
    for (int step = 1; step <= steps; step++) {
        double share = (double)step / steps;
        rg_track_point at = between(way.from, way.to, share);
        if (at.sinkage_m > 0) {
            stamp s = stamp_at(relief, wheel, at, way.facing);
            if (!apply(relief, &s, press_row, changed, err))
                return false;
        }
        if (!print_marks(relief, &way, (double)(step - 1) / steps, share, changed, err))
            return false;
    }
    wheel->last = *point;
    wheel->started = true;
    return true;
}

rg_relief_cell rg_relief_at(const rg_relief *relief, int64_t i, int64_t j)
{
    const cell *c = rg_tiles_find(&relief->tiles, i, j);
    if (!c)
        return (rg_relief_cell){0};
    return (rg_relief_cell){(float)rg_min(c->berm_m, SKY_M - c->cut_m) - c->mark_m, c->sinkage_m,
                            c->normal_stress_Pa, c->shear_stress_Pa};
}

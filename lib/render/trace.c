/* Casts a picture's rays, a block of pixels and one sample at a time: from the eye, from what it
 * sees to the Sun's disc, and one bounce further. Samples depend on the pixel alone, never on the
 * frame or the thread, so what stands still does not flicker.
 *
 * Textures come filtered, so even ground is done after a first pass of a few samples. A second pass
 * spends the rest on edges, shadows' borders, stones and the vehicle. */
#include "render/scene_private.h"

enum { BLOCK_SIDE = 16, BLOCK = BLOCK_SIDE * BLOCK_SIDE, BUNDLE_SIDE = 4, DISC_POINTS = 1024 };
enum { PART_BOUNCES = 2 }; /* a sample; ground gets one, and only in shadow */
enum { FIRST_PASS_ONE_IN = 5 };

#define EVEN_CONTRAST 0.3F /* among neighbours, over the brightest of them */
#define FAINT 0.01F        /* a contrast that is too dark to see */
#define BRIGHTEST 5.0F /* a sample is held to this, so that edges of highlights stay smooth */
#define BRIGHTEST_BOUNCE 1.5F
#define SHADED_PAINT 0.62
#define BRIGHTEST_PAINT 0.9 /* the tone curve never quite reaches 1 */
/* The steps of sequences that fill a line and a square evenly (Roberts 2018). */
#define GOLDEN 0.6180339887498949
#define PLASTIC_X 0.7548776662466927
#define PLASTIC_Y 0.5698402909980532

typedef struct {
    rg_pixel *pixel;
    rg_contrast *contrast; /* NULL in the second pass */
    double x, y;
    double shift[3]; /* of its sequences; neighbours' differ as much as they can */
} place;

/* Rays that wait to be cast, and the light that each adds to a pixel if it comes good. */
typedef struct {
    rg_ray rays[PART_BOUNCES * BLOCK];
    rg_rgb light[PART_BOUNCES * BLOCK];
    unsigned owner[PART_BOUNCES * BLOCK];
    size_t count;
} queue;

typedef struct {
    const rg_scene *scene;
    float (*turns)[2]; /* cosines and sines around a circle */
    place places[BLOCK];
    size_t count;
    unsigned sample, samples; /* of this pass */
    double footprint_rad;
    rg_surface surfaces[BLOCK];
    rg_vec3 toward_eye[BLOCK];
    bool sunlit[BLOCK];
    rg_hit hits[PART_BOUNCES * BLOCK];
    bool blocked[PART_BOUNCES * BLOCK];
    queue shadows, bounces;
} block;

static void enqueue(queue *q, rg_vec3 origin_m, rg_vec3 direction, size_t owner)
{
    rg_vec_store(origin_m, q->rays[q->count].origin_m);
    rg_vec_store(direction, q->rays[q->count].direction);
    q->owner[q->count++] = (unsigned)owner;
}

static rg_rgb held_to(rg_rgb light, float most)
{
    float peak = (float)rg_max(light[0], rg_max(light[1], light[2]));
    return peak > most ? light * (most / peak) : light;
}

/* The `index`th of `count` points spread over the unit disc; z is left 0. */
static rg_vec3 disc_point(const block *b, const place *at, unsigned index, unsigned count)
{
    double radius = sqrt((index + at->shift[0]) / count);
    const float *turn =
        b->turns[(int)((index * GOLDEN + at->shift[1]) * DISC_POINTS) % DISC_POINTS];
    return rg_vec(radius * turn[0], radius * turn[1], 0);
}

static void shade(const rg_scene *scene, const rg_encounter *met, rg_surface *surface)
{
    (met->hit->body == RG_NO_BODY ? rg_shade_ground : rg_shade_part)(scene, met, surface);
}

static void look(block *b)
{
    const rg_scene *scene = b->scene;
    /* A lattice with a sample in each of as many rows and columns; for four, the rotated grid. */
    double dx = (b->sample + 0.5) / b->samples, dy = rg_fraction(0.5 + b->sample * GOLDEN);
    if (b->samples == 4)
        dy = (double[]){0.375, 0.875, 0.125, 0.625}[b->sample];
    rg_ray rays[BLOCK];
    for (size_t i = 0; i < b->count; i++) {
        rg_vec3 sight = rg_scene_sight(scene, b->places[i].x + dx, b->places[i].y + dy);
        rg_vec_store(scene->eye.origin_m, rays[i].origin_m);
        rg_vec_store(sight, rays[i].direction);
        b->toward_eye[i] = rg_scale(sight, -1);
    }
    rg_rays_trace(scene->rays, rays, b->count, RG_RAYS_BUNDLED, b->hits);
}

static void light_by_sun(block *b)
{
    const rg_scene *scene = b->scene;
    b->shadows.count = 0;
    for (size_t i = 0; i < b->count; i++) {
        const place *at = &b->places[i];
        double distance_m = b->hits[i].distance_m;
        rg_surface *surface = &b->surfaces[i];
        b->sunlit[i] = false;
        if (isinf(distance_m))
            continue;
        rg_encounter met = {&b->hits[i],
                            rg_add_scaled(scene->eye.origin_m, b->toward_eye[i], -distance_m),
                            b->toward_eye[i], b->footprint_rad * distance_m,
                            rg_fraction(at->shift[2] + b->sample * GOLDEN)};
        shade(scene, &met, surface);
        if (rg_luminance(surface->sunlit) <= 0)
            continue;
        rg_vec3 spot =
            rg_scale(disc_point(b, at, b->sample, b->samples), RG_SUN_DIAMETER_RAD / 2);
        enqueue(&b->shadows, surface->position_m,
                rg_mat3_apply(scene->sun, rg_vec(spot.x, spot.y, 1)), i);
    }
    rg_rays_test(scene->rays, b->shadows.rays, b->shadows.count, RG_RAYS_SCATTERED, b->blocked);
    for (size_t k = 0; k < b->shadows.count; k++)
        b->sunlit[b->shadows.owner[k]] = !b->blocked[k];
}

/* The radiance that the tone curve turns into the paint's colour. Paint shows in shadow too, with
 * just enough shading to keep the shape of what it covers. */
static rg_rgb paint_radiance(const rg_scene *scene, const rg_surface *surface, bool sunlit)
{
    double lit = sunlit ? rg_luminance(surface->sunlit) / rg_luminance(scene->ground_radiance) : 0;
    rg_rgb shown = surface->paint * (float)rg_lerp(SHADED_PAINT, 1, rg_min(lit, 1));
    for (int c = 0; c < 3; c++)
        shown[c] = (float)rg_tone_inverse(rg_min(shown[c], BRIGHTEST_PAINT));
    return shown;
}

static void aim_bounces(block *b, size_t i, unsigned count)
{
    const rg_surface *surface = &b->surfaces[i];
    const place *at = &b->places[i];
    for (unsigned k = b->sample * count; k < (b->sample + 1) * count; k++) {
        rg_vec3 spot = disc_point(b, at, k, count * b->samples), direction;
        rg_rgb weight = rg_surface_scatter(surface, b->toward_eye[i], spot.x, spot.y,
                                           rg_fraction(at->shift[2] + k * PLASTIC_X), &direction);
        b->bounces.light[b->bounces.count] = weight / (float)count;
        enqueue(&b->bounces, surface->position_m, direction, i);
    }
    at->pixel->reflectance += surface->diffuse + surface->specular;
    at->pixel->normal = rg_rgb_of(surface->normal);
    at->pixel->normal[3] = b->hits[i].distance_m;
    at->pixel->material = surface->material;
}

static void note_contrast(const block *b, size_t i, rg_rgb light)
{
    const rg_surface *surface = &b->surfaces[i];
    rg_contrast *contrast = b->places[i].contrast;
    float brightness;
    if (isinf(b->hits[i].distance_m))
        brightness = (float)rg_luminance(light);
    else if (surface->material != RG_MATERIAL_SOIL || surface->painted)
        brightness = INFINITY;
    else
        brightness = FAINT + (b->sunlit[i] ? (float)surface->plain : 0);
    contrast->least = brightness < contrast->least ? brightness : contrast->least;
    contrast->most = brightness > contrast->most ? brightness : contrast->most;
}

static void gather_direct(block *b)
{
    b->bounces.count = 0;
    for (size_t i = 0; i < b->count; i++) {
        const rg_surface *surface = &b->surfaces[i];
        rg_rgb light;
        if (isinf(b->hits[i].distance_m)) {
            light = rg_shade_sky(b->scene, rg_scale(b->toward_eye[i], -1));
        } else if (surface->painted) {
            light = paint_radiance(b->scene, surface, b->sunlit[i]);
        } else {
            light = b->sunlit[i] ? surface->glow + surface->sunlit : surface->glow;
            if (surface->material >= RG_MATERIAL_FIRST_PART)
                aim_bounces(b, i, PART_BOUNCES);
            else if (!b->sunlit[i])
                aim_bounces(b, i, 1);
        }
        b->places[i].pixel->direct += held_to(light, BRIGHTEST);
        if (b->places[i].contrast)
            note_contrast(b, i, light);
    }
}

static void gather_bounced(block *b)
{
    const rg_scene *scene = b->scene;
    const queue *bounces = &b->bounces;
    rg_rays_trace(scene->rays, bounces->rays, bounces->count, RG_RAYS_SCATTERED, b->hits);
    b->shadows.count = 0;
    for (size_t k = 0; k < bounces->count; k++) {
        if (isinf(b->hits[k].distance_m))
            continue;
        rg_vec3 direction = rg_vec_of(bounces->rays[k].direction);
        rg_encounter met = {
            &b->hits[k],
            rg_add_scaled(rg_vec_of(bounces->rays[k].origin_m), direction, b->hits[k].distance_m),
            rg_scale(direction, -1)};
        rg_surface surface;
        shade(scene, &met, &surface);
        b->places[bounces->owner[k]].pixel->bounced += bounces->light[k] * surface.glow;
        if (rg_luminance(surface.sunlit) <= 0)
            continue;
        b->shadows.light[b->shadows.count] =
            bounces->light[k] * held_to(surface.sunlit, BRIGHTEST_BOUNCE);
        enqueue(&b->shadows, surface.position_m, scene->sun.z, bounces->owner[k]);
    }
    rg_rays_test(scene->rays, b->shadows.rays, b->shadows.count, RG_RAYS_SCATTERED, b->blocked);
    for (size_t k = 0; k < b->shadows.count; k++)
        if (!b->blocked[k])
            b->places[b->shadows.owner[k]].pixel->bounced += b->shadows.light[k];
}

static bool is_even(const rg_band *band, size_t width, size_t column, size_t row)
{
    float least = INFINITY, most = 0;
    for (size_t y = row ? row - 1 : 0; y <= row + 1 && y < band->count; y++)
        for (size_t x = column ? column - 1 : 0; x <= column + 1 && x < width; x++) {
            rg_contrast c = band->contrasts[y * width + x];
            least = c.least < least ? c.least : least;
            most = c.most > most ? c.most : most;
        }
    return most * (1 - EVEN_CONTRAST) < least + FAINT / 2;
}

/* Lists the pixels in small squares, so that each bundle of rays keeps together. */
static void enter_block(block *b, size_t left, size_t top, bool first_pass)
{
    const rg_band *band = &b->scene->band;
    const size_t width = b->scene->settings->width, squares = BLOCK_SIDE / BUNDLE_SIDE;
    b->count = 0;
    for (size_t k = 0; k < BLOCK; k++) {
        size_t square = k / BUNDLE_SIDE / BUNDLE_SIDE;
        size_t column = left + square % squares * BUNDLE_SIDE + k % BUNDLE_SIDE;
        size_t row = top + square / squares * BUNDLE_SIDE + k / BUNDLE_SIDE % BUNDLE_SIDE;
        if (column >= width || row >= band->count ||
            (!first_pass && is_even(band, width, column, row)))
            continue;
        double x = (double)column, y = (double)(band->first + row);
        uint64_t state = rg_hash_at(first_pass, (int64_t)x, (int64_t)y);
        place *at = &b->places[b->count++];
        *at = (place){&band->pixels[row * width + column],
                      first_pass ? &band->contrasts[row * width + column] : NULL,
                      x,
                      y,
                      {rg_fraction(x * GOLDEN + y * M_SQRT2),
                       rg_fraction(x * PLASTIC_X + y * PLASTIC_Y), rg_random(&state)}};
        if (first_pass) {
            *at->pixel = (rg_pixel){0};
            *at->contrast = (rg_contrast){INFINITY, 0};
        }
        at->pixel->samples += b->samples;
    }
}

/* Every thread of the team calls it. */
static void trace_pass(block *b, unsigned samples, bool first_pass)
{
    size_t across = (b->scene->settings->width + BLOCK_SIDE - 1) / BLOCK_SIDE;
    size_t blocks = across * ((b->scene->band.count + BLOCK_SIDE - 1) / BLOCK_SIDE);
    b->samples = samples;
#pragma omp for schedule(dynamic, 2)
    for (size_t k = 0; k < blocks; k++) {
        enter_block(b, k % across * BLOCK_SIDE, k / across * BLOCK_SIDE, first_pass);
        for (b->sample = 0; b->count && b->sample < samples; b->sample++) {
            look(b);
            light_by_sun(b);
            gather_direct(b);
            gather_bounced(b);
        }
    }
}

void rg_scene_trace_band(rg_scene *scene)
{
    float turns[DISC_POINTS][2];
    for (int i = 0; i < DISC_POINTS; i++) {
        turns[i][0] = (float)cos(2 * RG_PI * i / DISC_POINTS);
        turns[i][1] = (float)sin(2 * RG_PI * i / DISC_POINTS);
    }
    /* Two passes of one sample would both aim at the pixel's centre. */
    unsigned first = scene->samples == 2 ? 2 : 1 + (scene->samples - 1) / FIRST_PASS_ONE_IN;
    double footprint_rad = scene->pixel_rad * rg_max(0.55, 1 / sqrt(first));
#pragma omp parallel
    {
        block b = {.scene = scene, .turns = turns, .footprint_rad = footprint_rad};
        trace_pass(&b, first, true);
        if (first < scene->samples)
            trace_pass(&b, scene->samples - first, false);
    }
}

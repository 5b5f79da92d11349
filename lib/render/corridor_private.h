/* The strip of ground that the vehicle covers in the whole of a run. */
#ifndef RG_RENDER_CORRIDOR_PRIVATE_H
#define RG_RENDER_CORRIDOR_PRIVATE_H

#include "render/subject.h"

enum { RG_CORRIDOR_LEGS = 1024 };

typedef struct {
    double x_m, y_m, dx_m, dy_m;
} rg_leg;

/* A site's has no legs, and is infinitely far from everywhere. */
typedef struct {
    double half_width_m;
    size_t leg_count;
    rg_leg legs[RG_CORRIDOR_LEGS + 1]; /* one is spare for rg_corridor_add_spot() */
} rg_corridor;

bool rg_corridor_trace(rg_corridor *corridor, const rg_subject *subject, rg_error *err);

/* Adds one place off the path. */
void rg_corridor_add_spot(rg_corridor *corridor, rg_vec3 at_m);

/* From its edge; 0 inside it. */
double rg_corridor_distance_m(const rg_corridor *corridor, double x_m, double y_m);

/* The part that gives the same distances within `radius_m` of a place, in less time. */
void rg_corridor_narrow(const rg_corridor *corridor, double x_m, double y_m, double radius_m,
                        rg_corridor *part);

#endif

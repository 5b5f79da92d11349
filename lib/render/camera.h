/* Where the camera stands at each instant. */
#ifndef RG_RENDER_CAMERA_H
#define RG_RENDER_CAMERA_H

#include "render/subject.h"

/* "chase", "side", "front", "rear", "top", "orbit", "wheel", NULL */
extern const char *const rg_camera_names[];

/* Start from rg_camera_default(). What is NAN is left to the named camera. */
typedef struct {
    const char *name; /* one of rg_camera_names, "wheel:NAME", or one of the vehicle's own */
    double azimuth_rad, elevation_rad, distance_m; /* from the target; azimuth from the heading */
    double field_of_view_rad;                      /* horizontal */
    rg_vec3 eye_m, target_m;                       /* fixed on the map */
} rg_camera;

extern const rg_field rg_camera_fields[];

rg_camera rg_camera_default(void);

typedef struct {
    rg_pose pose;             /* on the map; it looks along its x, with z up */
    double field_of_view_rad; /* horizontal */
    rg_vec3 target_m;         /* what it looks at */
} rg_view;

/* `aspect` is the picture's width over its height. `progress` runs from 0 to 1 over a film, in
 * which the orbit goes round once. */
bool rg_camera_view(const rg_camera *camera, const rg_subject *subject, const rg_moment *moment,
                    double aspect, double progress, rg_view *view, rg_error *err);

#endif

#include "render/focus_private.h"

#define PIXELS_PER_CELL 5.0
#define MOST_FORESHORTENING 2.2 /* ground seen at a graze does with this much wider cells */
#define LOWEST_EYE_M 0.1
/* A view within these of the last one needs no place of its own. */
#define NEAR_SHARE 0.15
#define NEAR_RAD (6 * RG_DEGREE)
#define MOST_TRAVEL_M 12.0

bool rg_focus_add(rg_focus *focus, const rg_view *view)
{
    if (focus->view_count) {
        const rg_view *last = &focus->views[focus->view_count - 1];
        double range_m = rg_length(rg_sub(view->target_m, view->pose.origin_m));
        double moved_m = rg_length(rg_sub(view->pose.origin_m, last->pose.origin_m));
        if (rg_length(rg_sub(view->target_m, focus->views[0].target_m)) > MOST_TRAVEL_M)
            return false;
        if (moved_m < NEAR_SHARE * range_m &&
            rg_dot(view->pose.rotation.x, last->pose.rotation.x) > cos(NEAR_RAD))
            return true;
    }
    if (focus->view_count == RG_FOCUS_VIEWS)
        return false;
    focus->views[focus->view_count++] = *view;
    return true;
}

void rg_focus_finish(rg_focus *focus, const rg_site *site)
{
    focus->pixel_rad = 2 * tan(focus->views[0].field_of_view_rad / 2) / (double)focus->width;
    focus->eye_height_m = LOWEST_EYE_M;
    for (size_t i = 0; i < focus->view_count; i++) {
        rg_vec3 eye = focus->views[i].pose.origin_m;
        rg_ground ground;
        rg_site_ground(site, eye.x, eye.y, &ground);
        focus->eye_height_m = rg_max(focus->eye_height_m, eye.z - ground.z_m);
    }
}

double rg_focus_distance_m(const rg_focus *focus, rg_vec3 at_m)
{
    double least_m2 = INFINITY;
    for (size_t i = 0; i < focus->view_count; i++) {
        rg_vec3 apart = rg_sub(at_m, focus->views[i].pose.origin_m);
        least_m2 = rg_min(least_m2, rg_dot(apart, apart));
    }
    return sqrt(least_m2);
}

double rg_focus_spacing_m(const rg_focus *focus, double distance_m)
{
    double graze = rg_clamp(sqrt(distance_m / focus->eye_height_m) / 2, 1, MOST_FORESHORTENING);
    return PIXELS_PER_CELL * graze * focus->pixel_rad * distance_m;
}

static bool within(double ahead_m, double aside_m, double half_angle_tan, double radius_m)
{
    return fabs(aside_m) - half_angle_tan * ahead_m <=
           radius_m * sqrt(1 + half_angle_tan * half_angle_tan);
}

bool rg_focus_sees(const rg_focus *focus, rg_vec3 centre_m, double radius_m)
{
    double across = tan(focus->views[0].field_of_view_rad / 2);
    double up = across * (double)focus->height / (double)focus->width;
    for (size_t i = 0; i < focus->view_count; i++) {
        const rg_view *view = &focus->views[i];
        rg_vec3 p = rg_mat3_unapply(
            view->pose.rotation,
            rg_sub(rg_focus_place(focus, centre_m), rg_focus_place(focus, view->pose.origin_m)));
        /* Room for the views between, and for scenery that stands above or below the site. */
        double range_m = rg_length(rg_sub(view->target_m, view->pose.origin_m));
        double slack_m = NEAR_RAD * rg_length(p) + NEAR_SHARE * rg_min(range_m, rg_length(p));
        if (within(p.x, p.y, across, radius_m + slack_m) &&
            within(p.x, p.z, up, radius_m + slack_m))
            return true;
    }
    return false;
}

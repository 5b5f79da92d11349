/* Rocks against the wheels: a spring and damper along the normal, and Coulomb friction that sticks
 * by a second spring across it. */
#include "sim/sim_private.h"

#include <string.h>

/* A wheel's share of the vehicle presses a rock in by this much, or by less in gravity so weak that
 * it would bounce slower than BOUNCE_RAD_S. For a 450 kg rover on the Moon that is 3e5 N/m. */
#define SAG_M 0.0006
#define BOUNCE_RAD_S 50.0
#define DAMPING_RATIO 0.35
/* The damper comes in over this depth, so that the force starts from 0. */
#define DAMPED_DEPTH_M 0.001
/* A wheel looks for rocks again each time it has moved this share of its radius. */
#define SEARCH_SHARE 0.5

bool rg_rocks_init(rg_sim *sim, rg_error *err)
{
    double squared = sim->scenario.environment.gravity_m_s2 / SAG_M;
    double bounce_rad_s = rg_max(sqrt(squared), BOUNCE_RAD_S);
    sim->rock_N_m = sim->wheel_mass_kg * bounce_rad_s * bounce_rad_s;
    sim->rock_Ns_m = 2 * DAMPING_RATIO * sim->wheel_mass_kg * bounce_rad_s;
    if (sim->on_plane)
        return true;
    if (!(sim->near_rocks = rg_alloc(sim->wheel_count * RG_NEAR_ROCKS, sizeof(rg_near_rock), err)))
        return false;
    for (size_t i = 0; i < sim->wheel_count; i++) {
        sim->wheels[i].near = sim->near_rocks + i * RG_NEAR_ROCKS;
        sim->wheels[i].searched_m.x = INFINITY;
    }
    return true;
}

static bool same_place(rg_vec3 a, rg_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Rocks that were near before keep their grip. */
static void search(const rg_sim *sim, rg_sim_wheel *wheel, const rg_cylinder *cylinder)
{
    const double own_m = hypot(cylinder->radius_m, cylinder->half_width_m);
    const double reach_m = own_m + SEARCH_SHARE * cylinder->radius_m;
    const rg_vec3 at = rg_add(cylinder->centre_m, sim->origin_m);
    const rg_extent area = {at.x - reach_m, at.y - reach_m, at.x + reach_m, at.y + reach_m};
    rg_rock rocks[RG_NEAR_ROCKS];
    rg_near_rock before[RG_NEAR_ROCKS];
    const size_t before_count = wheel->near_count;
    memcpy(before, wheel->near, before_count * sizeof *before);
    size_t count = rg_site_rocks(sim->scenario.site, area, rocks, RG_NEAR_ROCKS);
    wheel->near_count = count < RG_NEAR_ROCKS ? count : RG_NEAR_ROCKS;
    wheel->searched_m = cylinder->centre_m;
    for (size_t i = 0; i < wheel->near_count; i++) {
        rg_near_rock *near = &wheel->near[i];
        const rg_vec3 radii_m = rocks[i].radii_m;
        *near = (rg_near_rock){rocks[i], own_m + rg_max(radii_m.x, rg_max(radii_m.y, radii_m.z))};
        near->rock.pose.origin_m = rg_sub(rocks[i].pose.origin_m, sim->origin_m);
        for (size_t k = 0; k < before_count; k++)
            if (same_place(before[k].rock.pose.origin_m, near->rock.pose.origin_m) &&
                same_place(before[k].rock.radii_m, radii_m))
                *near = before[k];
    }
}

static void press(rg_sim *sim, rg_sim_wheel *wheel, rg_near_rock *near, const rg_touch *touch,
                  double step_s)
{
    const rg_link_state *link = &sim->tree->links[wheel->body];
    const rg_vec3 point_m = rg_sub(touch->point_m, sim->tree->position_m), normal = touch->normal;
    const rg_vec3 velocity = rg_twist_at(link->twist, point_m);
    const double damping_Ns_m =
        (sim->rock_Ns_m + step_s * sim->rock_N_m) * rg_min(touch->depth_m / DAMPED_DEPTH_M, 1);
    const double normal_N =
        sim->rock_N_m * touch->depth_m - damping_Ns_m * rg_dot(velocity, normal);
    if (!(normal_N > 0)) {
        near->grip_N = rg_vec(0, 0, 0);
        return;
    }
    const rg_vec3 first =
        rg_normalize(rg_cross(normal, fabs(normal.y) < 0.8 ? rg_vec(0, 1, 0) : rg_vec(1, 0, 0)));
    const rg_vec3 second = rg_cross(normal, first);
    const rg_vec3 wish_N = rg_add_scaled(near->grip_N, velocity, -damping_Ns_m);
    const double first_N = rg_dot(wish_N, first), second_N = rg_dot(wish_N, second);
    const double size_N = sqrt(first_N * first_N + second_N * second_N);
    const double most_N = sim->scenario.settings.rock_friction * normal_N;
    const double share = size_N > most_N ? most_N / size_N : 1;

    const size_t body = wheel->body;
    sim->rock_contacts[sim->rock_contact_count++] = (rg_rock_contact){
        wheel, near,
        rg_sim_push(sim, body, rg_screw_through(point_m, normal), normal_N, damping_Ns_m)};
    rg_sim_push(sim, body, rg_screw_through(point_m, first), share * first_N, share * damping_Ns_m);
    rg_sim_push(sim, body, rg_screw_through(point_m, second), share * second_N,
                share * damping_Ns_m);
}

void rg_rocks_push(rg_sim *sim, double step_s)
{
    sim->rock_contact_count = 0;
    for (size_t i = 0; sim->near_rocks && i < sim->wheel_count; i++) {
        rg_sim_wheel *wheel = &sim->wheels[i];
        const rg_link_state *link = &sim->tree->links[wheel->body];
        const rg_wheel *shape = &wheel->law.wheel;
        const rg_cylinder cylinder = {rg_add(sim->tree->position_m, link->origin_m), link->axis,
                                      shape->radius_m + shape->grouser_height_m,
                                      shape->width_m / 2};
        const rg_vec3 moved_m = rg_sub(cylinder.centre_m, wheel->searched_m);
        const double leash_m = SEARCH_SHARE * cylinder.radius_m;
        if (rg_dot(moved_m, moved_m) > leash_m * leash_m)
            search(sim, wheel, &cylinder);
        wheel->rock_force_N = rg_vec(0, 0, 0);
        const size_t most = sim->rock_contact_count + RG_TOUCHED_ROCKS;
        for (rg_near_rock *near = wheel->near; near < wheel->near + wheel->near_count; near++) {
            rg_vec3 apart_m = rg_sub(cylinder.centre_m, near->rock.pose.origin_m);
            rg_touch touch;
            if (rg_dot(apart_m, apart_m) < near->reach_m * near->reach_m &&
                sim->rock_contact_count < most &&
                rg_touch_find(&cylinder, &near->rock, &near->guess, &touch))
                press(sim, wheel, near, &touch, step_s);
            else
                near->grip_N = rg_vec(0, 0, 0);
        }
    }
}

void rg_rocks_book(rg_sim *sim, double step_s)
{
    for (size_t i = 0; i < sim->rock_contact_count; i++) {
        const rg_rock_contact *contact = &sim->rock_contacts[i];
        rg_sim_wheel *wheel = contact->wheel;
        const rg_screw mean = rg_sim_mean_twist(sim, wheel->body);
        const rg_screw next =
            rg_screw_add_scaled(mean, sim->tree->links[wheel->body].twist_change, 0.5);
        rg_vec3 grip_N = {0};
        for (size_t k = 0; k < RG_ROCK_PUSHES; k++) {
            const rg_push *push = &contact->pushes[k];
            const double force_N = rg_push_exerted_N(sim->tree, push);
            sim->audit.rock_J -= force_N * rg_screw_dot(push->line, mean) * step_s;
            wheel->rock_force_N = rg_add_scaled(wheel->rock_force_N, push->line.linear, force_N);
            if (k > 0)
                grip_N = rg_add_scaled(grip_N, push->line.linear,
                                       rg_dot(contact->rock->grip_N, push->line.linear) -
                                           sim->rock_N_m * rg_screw_dot(push->line, next) * step_s);
        }
        const double most_N = sim->scenario.settings.rock_friction * contact->pushes[0].force_N;
        const double size_N = rg_length(grip_N);
        contact->rock->grip_N = size_N > most_N ? rg_scale(grip_N, most_N / size_N) : grip_N;
    }
    for (size_t i = 0; i < sim->rock_contact_count; i++)
        sim->totals.max_rock_force_N = rg_max(sim->totals.max_rock_force_N,
                                              rg_length(sim->rock_contacts[i].wheel->rock_force_N));
}

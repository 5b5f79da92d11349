#ifndef RG_MULTIBODY_TREE_PRIVATE_H
#define RG_MULTIBODY_TREE_PRIVATE_H

#include "multibody/tree.h"

/* A symmetric 3 by 3 matrix. */
typedef struct {
    double xx, yy, zz, xy, xz, yz;
} rg_sym3;

/* Takes a twist to a wrench: [angular, mixed; mixed transposed, linear]. */
typedef struct {
    rg_sym3 angular, linear;
    rg_mat3 mixed;
} rg_inertia;

/* Each link's frame is turned so that its axis is z, which makes the joint's rotation cheap. */
typedef struct {
    rg_link link; /* in that frame */
    double cosine, sine;
    rg_mat3 rotation;
    rg_screw motion; /* the twist of a unit rate */
    rg_vec3 centre_m;
    rg_sym3 inertia_kg_m2; /* about the centre */
    rg_screw drift;        /* its acceleration while no velocity changes, less gravity */
    rg_screw bias;         /* the wrench that this takes */

    /* The solver's. */
    rg_inertia articulated;
    rg_screw impulse, gain;
    double per_inertia, free_change_rad_s;
} rg_node;

struct rg_tree_private {
    rg_node *nodes;
    size_t *followers, follower_count;
    double *couplings; /* scratch: a row per follower, one longer than there are followers */
    rg_arena arena;
};

static inline rg_vec3 rg_sym3_apply(const rg_sym3 *m, rg_vec3 a)
{
    return (rg_vec3){m->xx * a.x + m->xy * a.y + m->xz * a.z,
                     m->xy * a.x + m->yy * a.y + m->yz * a.z,
                     m->xz * a.x + m->yz * a.y + m->zz * a.z};
}

/* The momentum of one link at a twist. */
static inline rg_screw rg_node_momentum(const rg_node *node, rg_screw twist)
{
    rg_vec3 linear = rg_scale(rg_twist_at(twist, node->centre_m), node->link.mass_kg);
    rg_vec3 spin = rg_sym3_apply(&node->inertia_kg_m2, twist.angular);
    return (rg_screw){rg_add(spin, rg_cross(node->centre_m, linear)), linear};
}

#endif

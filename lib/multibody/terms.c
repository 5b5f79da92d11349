/* What a step never needs to form: the mass matrix, the bias, momentum and energy. */
#include "multibody/tree_private.h"

#include <string.h>

enum { BASE_FREEDOMS = 6 };

/* Adds what a wrench on a link does to each of the velocities. */
static void project(const rg_tree *tree, size_t link, rg_screw wrench, double *sums)
{
    const rg_node *nodes = tree->inner->nodes;
    for (; link > 0; link = nodes[link].link.parent)
        sums[BASE_FREEDOMS + link - 1] += rg_screw_dot(nodes[link].motion, wrench);
    const double base[BASE_FREEDOMS] = {wrench.angular.x, wrench.angular.y, wrench.angular.z,
                                        wrench.linear.x,  wrench.linear.y,  wrench.linear.z};
    for (size_t i = 0; i < BASE_FREEDOMS; i++)
        sums[i] += base[i];
}

void rg_tree_mass_matrix(const rg_tree *tree, double *matrix)
{
    static const rg_screw base[BASE_FREEDOMS] = {
        {.angular.x = 1}, {.angular.y = 1}, {.angular.z = 1},
        {.linear.x = 1},  {.linear.y = 1},  {.linear.z = 1},
    };
    const rg_node *nodes = tree->inner->nodes;
    const size_t size = rg_tree_freedoms(tree);
    memset(matrix, 0, size * size * sizeof *matrix);
    for (size_t i = 0; i < tree->count; i++) {
        for (size_t row = 0; row < BASE_FREEDOMS; row++)
            project(tree, i, rg_node_momentum(&nodes[i], base[row]), matrix + row * size);
        for (size_t joint = i; joint > 0; joint = nodes[joint].link.parent)
            project(tree, i, rg_node_momentum(&nodes[i], nodes[joint].motion),
                    matrix + (BASE_FREEDOMS + joint - 1) * size);
    }
}

void rg_tree_bias(const rg_tree *tree, double *bias)
{
    memset(bias, 0, rg_tree_freedoms(tree) * sizeof *bias);
    for (size_t i = 0; i < tree->count; i++)
        project(tree, i, tree->inner->nodes[i].bias, bias);
}

rg_tree_totals rg_tree_total(const rg_tree *tree)
{
    rg_tree_totals totals = {0};
    rg_screw momentum = {0};
    rg_vec3 moment_kg_m = {0};
    for (size_t i = 0; i < tree->count; i++) {
        const rg_node *node = &tree->inner->nodes[i];
        rg_screw own = rg_node_momentum(node, tree->links[i].twist);
        momentum = rg_screw_add_scaled(momentum, own, 1);
        moment_kg_m = rg_add_scaled(moment_kg_m, node->centre_m, node->link.mass_kg);
        totals.mass_kg += node->link.mass_kg;
        totals.kinetic_J += rg_screw_dot(own, tree->links[i].twist) / 2;
    }
    rg_vec3 centre_m = rg_scale(moment_kg_m, 1 / totals.mass_kg);
    totals.centre_m = rg_add(tree->position_m, centre_m);
    totals.momentum_kg_m_s = momentum.linear;
    totals.angular_momentum_kg_m2_s = rg_sub(momentum.angular, rg_cross(centre_m, momentum.linear));
    totals.potential_J = -totals.mass_kg * rg_dot(tree->gravity_m_s2, totals.centre_m);
    return totals;
}

/* One vehicle, built by us from its description and by MuJoCo from cadgen's URDF. */
#ifndef RG_MUJOCO_TWIN_H
#define RG_MUJOCO_TWIN_H

#include "vehicle/vehicle.h"

#include <mujoco/mujoco.h>

typedef struct {
    rg_vehicle *vehicle;
    mjSpec *spec; /* its chassis floats; may be added to until twin_compile() */
    mjModel *model;
    mjData *data;
} twin;

/* From the arguments VEHICLE FILE.urdf. Like the rest, it exits on failure. */
twin twin_load(int argc, char **argv);
void twin_compile(twin *t);
void twin_free(twin *t);

void require(bool ok, const char *message);

#endif

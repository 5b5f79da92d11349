#include "mujoco_twin.h"

#include "base/units.h"

#include <stdlib.h>

void require(bool ok, const char *message)
{
    if (ok)
        return;
    fprintf(stderr, "%s\n", message);
    exit(1);
}

twin twin_load(int argc, char **argv)
{
    require(argc == 3, "wanted: VEHICLE FILE.urdf");
    rg_error err;
    rg_context context = {0};
    twin t = {rg_vehicle_load(&context, argv[1], NULL, 0, &err)};
    require(t.vehicle, err.message);
    rg_context_free(&context);
    t.spec = mj_parseXML(argv[2], NULL, err.message, sizeof err.message);
    require(t.spec, err.message);
    mjs_addFreeJoint(mjs_findBody(t.spec, t.vehicle->bodies[0].name));
    t.spec->option.gravity[2] = -RG_MOON_GRAVITY_M_S2;
    return t;
}

void twin_compile(twin *t)
{
    t->model = mj_compile(t->spec, NULL);
    require(t->model, mjs_getError(t->spec));
    t->data = mj_makeData(t->model);
    require(t->data, "out of memory");
}

void twin_free(twin *t)
{
    mj_deleteData(t->data);
    mj_deleteModel(t->model);
    mj_deleteSpec(t->spec);
    rg_vehicle_free(t->vehicle);
}

/* URDF, out and in. What URDF cannot say goes into <regolith> tags, whose attributes are the keys
 * of a description. */
#ifndef RG_VEHICLE_URDF_PRIVATE_H
#define RG_VEHICLE_URDF_PRIVATE_H

#include "io/writer.h"
#include "vehicle/vehicle.h"

/* URDF's <limit> needs numbers: from this one up, a limit means none. */
#define RG_URDF_NO_LIMIT 1e9

#define RG_WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

bool rg_urdf_write(const rg_vehicle *vehicle, const rg_destination *to, rg_error *err);

#endif

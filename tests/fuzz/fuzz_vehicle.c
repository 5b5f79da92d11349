/* Vehicle descriptions with their expressions, and URDF. */
#include "fuzz.h"

#include "vehicle/vehicle.h"

static void parse(rg_input *input, rg_error *err)
{
    rg_vehicle_free(rg_vehicle_read(input, NULL, 0, err));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_input(data, size, parse);
}

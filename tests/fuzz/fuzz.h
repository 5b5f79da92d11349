/* What the libFuzzer targets share. Each feeds one parser from memory; any answer but a crash, a
 * hang or a leak will do. */
#ifndef RG_FUZZ_H
#define RG_FUZZ_H

#include "io/input.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Runs `parse` on the bytes as an input. HDF5 is passed over: its parser is not ours. */
static inline int fuzz_input(const uint8_t *data, size_t size,
                             void (*parse)(rg_input *input, rg_error *err))
{
    rg_context context = {0};
    rg_input input;
    rg_error err;
    rg_input_open_memory(&input, &context, "fuzz", data, size);
    if (!rg_input_is_hdf5(&input))
        parse(&input, &err);
    rg_context_free(&context);
    return 0;
}

#endif

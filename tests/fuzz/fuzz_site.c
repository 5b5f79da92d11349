/* INI files, as site descriptions. */
#include "fuzz.h"

#include "terrain/site.h"

static void parse(rg_input *input, rg_error *err)
{
    rg_site *site = rg_site_read(input, err);
    rg_ground ground;
    if (site)
        rg_site_ground(site, 1, 1, &ground);
    rg_site_free(site);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_input(data, size, parse);
}

#include "base/isa.h"

#include "base/field.h"

#include <stdlib.h>

const char *const rg_isa_names[] = {"auto", "portable", "avx2", "avx512", NULL};

bool rg_isa_supported(rg_isa isa)
{
#ifdef __x86_64__
    if (isa == RG_ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    if (isa == RG_ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    return isa == RG_ISA_PORTABLE;
}

static int from_environment(rg_error *err)
{
    const char *name = getenv("REGOLITH_ISA");
    return name && *name ? rg_choice_find(rg_isa_names, name, err) : RG_ISA_AUTO;
}

rg_isa rg_isa_resolve(rg_isa wanted)
{
    rg_error ignored;
    int isa = wanted == RG_ISA_AUTO ? from_environment(&ignored) : (int)wanted;
    if (isa <= RG_ISA_AUTO)
        isa = RG_ISA_AVX512;
    while (!rg_isa_supported((rg_isa)isa))
        isa--;
    return (rg_isa)isa;
}

bool rg_isa_check_environment(rg_error *err)
{
    int isa = from_environment(err);
    if (isa < 0)
        return rg_fail_usage(err, "REGOLITH_ISA: %s", err->message);
    if (isa != RG_ISA_AUTO && !rg_isa_supported((rg_isa)isa))
        return rg_fail_usage(err, "REGOLITH_ISA: this processor has no %s", rg_isa_names[isa]);
    return true;
}

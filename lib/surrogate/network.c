#include "surrogate/kernels_private.h"

#include <math.h>

const rg_kernels *rg_kernels_for(rg_isa isa)
{
#ifdef __x86_64__
    if (isa == RG_ISA_AVX512)
        return &rg_kernels_avx512;
    if (isa == RG_ISA_AVX2)
        return &rg_kernels_avx2;
#endif
    (void)isa;
    return &rg_kernels_portable;
}

void rg_network_embed(const rg_network *network, double *embedding)
{
    const size_t count = network->frequency_count;
    double *sines = embedding + network->feature_count, *cosines = sines + count;
    for (size_t k = 0; k < count; k++) {
        double phase = 0;
        for (size_t i = 0; i < network->feature_count; i++)
            phase += embedding[i] * network->frequencies[i * count + k];
        sines[k] = sin(phase);
        cosines[k] = cos(phase);
    }
}

void rg_network_answer(const rg_network *network, const double *embedding, double *answers)
{
    rg_kernels_for(network->isa)->answer(network, embedding, answers);
}

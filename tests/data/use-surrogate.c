/* Runs the header model.h at each line of inputs on stdin. Prints whether that is in the box, the
 * outputs, and the total gap between derivatives and finite differences. A gap is for a change
 * across the whole box, in the output's unit. With an argument, prints the description instead. */
#include "model.h"

#include <stdio.h>
#include <stdlib.h>

enum { INPUTS = WHEEL_SURROGATE_INPUTS, OUTPUTS = WHEEL_SURROGATE_OUTPUTS };

static double total_gap(double *x, const double *derivatives)
{
    const double share = 1e-8;
    double sum = 0;
    for (int i = 0; i < INPUTS; i++) {
        const double kept = x[i], span = wheel_surrogate_high[i] - wheel_surrogate_low[i];
        double above[OUTPUTS], below[OUTPUTS];
        x[i] = kept + share * span;
        wheel_surrogate_evaluate(x, above, NULL);
        x[i] = kept - share * span;
        wheel_surrogate_evaluate(x, below, NULL);
        x[i] = kept;
        for (int o = 0; o < OUTPUTS; o++) {
            double gap = (above[o] - below[o]) / (2 * share) - derivatives[o * INPUTS + i] * span;
            sum += fabs(gap);
        }
    }
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        return puts(wheel_surrogate_about) < 0;
    for (;;) {
        double x[INPUTS], y[OUTPUTS], derivatives[OUTPUTS * INPUTS];
        char word[64];
        for (int i = 0; i < INPUTS; i++) {
            if (scanf("%63s", word) != 1)
                return 0;
            x[i] = strtod(word, NULL);
        }
        printf("%d", wheel_surrogate_evaluate(x, y, derivatives));
        for (int o = 0; o < OUTPUTS; o++)
            printf(",%.12g", y[o]);
        printf(",%g\n", total_gap(x, derivatives));
    }
}

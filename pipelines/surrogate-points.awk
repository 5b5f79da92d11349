# Prints `count` slips and sinkages in surrotrain's default box, as a Latin hypercube; or, with
# `noise`, copies a table with Gaussian noise of that share of each force's range. The generator is
# Park and Miller's, because each awk has a rand() of its own.
function uniform() { return (state = state * 48271 % 2147483647) / 2147483647 }
function gaussian(    radius) {
    radius = sqrt(-2 * log(uniform()))
    return radius * cos(2 * atan2(0, -1) * uniform())
}

function print_points(    i, j, order) {
    for (i = 0; i < count; i++) {
        j = int((i + 1) * uniform())
        order[i] = order[j]
        order[j] = i
    }
    print "slip,sinkage_m"
    for (i = 0; i < count; i++) {
        printf "%.6f,", -0.4 + 1.3 * (i + uniform()) / count
        printf "%.6f\n", 0.002 + 0.058 * (order[i] + uniform()) / count
    }
}

BEGIN {
    FS = OFS = ","
    state = 2 * seed + (noise > 0)
    for (i = 0; i < 10; i++) uniform() # small seeds start alike
    if (!noise) { print_points(); exit }
}
NR == 1 { print; for (i = 1; i <= NF; i++) if ($i ~ /^(pull_N|load_N|torque_Nm)$/) forces[++n] = i }
NR > 1 {
    rows[NR] = $0
    for (i = 1; i <= n; i++) {
        if (NR == 2 || $forces[i] < low[i]) low[i] = $forces[i]
        if (NR == 2 || $forces[i] > high[i]) high[i] = $forces[i]
    }
}
END {
    for (row = 2; row <= NR; row++) {
        $0 = rows[row]
        for (i = 1; i <= n; i++) $forces[i] += noise * (high[i] - low[i]) * gaussian()
        print
    }
}

# From lines of "grade slip ok", sorted by grade and then slip, a row of quantiles for each grade.

function quantile(share,    at, below) {
    at = 1 + share * (runs - 1)
    below = int(at)
    return below == runs ? slip[runs] : slip[below] + (at - below) * (slip[below + 1] - slip[below])
}

function report() {
    printf "%s,%d,%d,%.9g,%.9g,%.9g,%s,%.9g,%s\n", grade, runs, failed, quantile(0.05), quantile(0.5),
        quantile(0.95), limit, over / runs, "the band covers the fit's uncertainty only"
    runs = failed = over = 0
}

BEGIN { print "grade_deg,runs,failed_runs,slip_p05,slip_median,slip_p95,slip_limit,chance_over_limit,note" }
runs && $1 != grade { report() }
{ grade = $1; slip[++runs] = $2; failed += !$3; over += $2 > limit }
END { if (runs) report() }

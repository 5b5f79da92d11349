# Sets three reports of calibrate side by side (baseline recipe, default recipe, leave-one-out), and
# ends with each quantity's mean over the series.
BEGIN { FS = OFS = ","; OFMT = "%.10g" }
FNR == 1 { report++; next }
report == 1 { rows[++count] = $1 FS $2; points[$1 FS $2] = $3; rmse[$1 FS $2, 0] = $4 }
{ rmse[$1 FS $2, report] = $5 }
END {
    print "series,quantity,points,rmse_before,rmse_baseline,rmse_after,rmse_leave_one_out"
    for (i = 1; i <= count; i++) {
        row = rows[i]
        print row, points[row], rmse[row, 0], rmse[row, 1], rmse[row, 2], rmse[row, 3]
        quantity = substr(row, index(row, FS) + 1)
        if (!series[quantity]++) quantities[++kinds] = quantity
        total[quantity] += points[row]
        for (j = 0; j <= 3; j++) sum[quantity, j] += rmse[row, j]
    }
    for (i = 1; i <= kinds; i++) {
        q = quantities[i]
        n = series[q]
        print "mean", q, total[q], sum[q, 0] / n, sum[q, 1] / n, sum[q, 2] / n, sum[q, 3] / n
    }
}

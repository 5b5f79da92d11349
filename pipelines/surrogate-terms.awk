# Each file holds two of surrotrain's reports, without and with the physics terms. Prints a row for
# each file, and their mean.
BEGIN {
    FS = OFS = ","
    print "seed,points,rmse_per_range_without,rmse_per_range_with,violations_without,violations_with"
}
FNR == 1 { seeds++ }
$1 == "output" { with = FNR > 1; for (i = 1; i <= NF; i++) at[$i] = i; next }
{
    cell[seeds, 1] = $at["points"]
    cell[seeds, 2 + with] += $at["rmse_per_range"] / 3
    cell[seeds, 4 + with] += $at["violations"]
}
END {
    for (i = 1; i <= 5; i++)
        for (seed = 1; seed <= seeds; seed++) cell[seeds + 1, i] += cell[seed, i] / seeds
    for (s = 1; s <= seeds + 1; s++)
        print (s > seeds ? "mean" : s), cell[s, 1], cell[s, 2], cell[s, 3], cell[s, 4], cell[s, 5]
}

# A row for each table of vehsim's that has measured slips, named after its file. A case with no
# slip counts as one of 1.
function finish() { if (points) print name, points, unsolved, sqrt(squares / points) }
BEGIN { FS = OFS = ","; OFMT = "%.10g"; print "run,points,not_climbing,slip_rmse" }
FNR == 1 {
    finish()
    name = FILENAME
    sub(/.*\/(calibration-slope-)?/, "", name)
    sub(/\.csv$/, "", name)
    points = unsolved = squares = 0
    for (i = 1; i <= NF; i++) at[$i] = i
    next
}
{
    points++
    unsolved += $at["status"] != "ok"
    squares += (($at["slip"] == "" ? 1 : $at["slip"]) - $at["measured_slip"]) ^ 2
}
END { finish() }

# ARG1: the drive. ARG2: the steady solver's answer for each stretch of the route.
set terminal pngcairo size 1300,1100
stats ARG1 using 'along_m' name 'DRIVE' nooutput
stats ARG2 using 'along_m' name 'ROUTE' nooutput
set xrange [0:(DRIVE_max > ROUTE_max ? DRIVE_max : ROUTE_max)]

set multiplot layout 4,1 margins 0.08,0.98,0.06,0.94 spacing 0,0.06 title 'Along the route'
set key at graph 1, graph 1.01 bottom right horizontal maxrows 1

set ylabel 'Height (m)'
set format y '%.10g'
is_new(leg) = (new = leg > seen, seen = leg, new)
plot ARG2 using 'along_m':'z_m' with lines linetype 7, \
    seen = 1, '' using (is_new(column('leg')) ? column('along_m') : NaN):'z_m' with points linetype 7 \
        pointtype 7 title 'waypoint'

set ylabel 'Slope (°)'
plot ARG1 using 'along_m':'pitch_deg' with lines linetype 1 title 'pitch, nose up', \
    '' using 'along_m':'roll_deg' with lines linetype 5 title 'roll, left up'

set ylabel 'Slip (%)'
set yrange [*<0:50<*]
plot ARG1 using 'along_m':(100 * column('slip')) with lines linetype 6 linewidth 4 title 'driven, mean of the wheels', \
    ARG2 using 'along_m':(100 * column('slip')) with lines linetype 7 linewidth 1 title 'steady solver', \
    40 with lines linetype 2 dashtype 2 title 'limit'

set ylabel 'Drive energy (kJ)'
set xlabel 'Distance along the route (m)'
set yrange [0:0.01<*]
sum_J = 0.0 # it ends at the first stretch that has no answer
stretch_J(unused) = strcol('status') eq 'ok' ? \
    column('energy_J_m') * column('stretch_m') / cos(column('grade_deg') * pi / 180) : NaN
plot ARG1 using 'along_m':(column('energy_J') / 1000) with lines linetype 6 linewidth 4 title 'driven', \
    ARG2 using 'along_m':(sum_J = sum_J + stretch_J(0), sum_J / 1000) with lines linetype 7 linewidth 1 \
        title 'steady solver'
unset multiplot

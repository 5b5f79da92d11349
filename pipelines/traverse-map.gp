# ARG1: what traverse-picture.awk prints. ARG2: the drive. ARG3: the route's stretches. ARG4: legs.
stats ARG1 index 0 using 1:2 name 'MAP' nooutput
stats ARG1 index 2 using 1 name 'SOIL' nooutput
stats ARG4 using (outcome = strcol('status'), 1) name 'LEG' nooutput
legs = LEG_records - 1 # the last row is the total
stride = (legs + 11) / 12
shown(row) = row < legs && (legs - 1 - int(row)) % stride == 0
shape = (MAP_max_y - MAP_min_y + 1e-9) / (MAP_max_x - MAP_min_x + 1e-9)
set terminal pngcairo size 1200,(shape > 1 ? 1150 : int(190 + 960 * shape))
set title 'Slip when climbing each cell by its steepest way, and the drive: '.outcome
set size ratio -1
set autoscale fix
unset grid
set xlabel 'x (m)'
set ylabel 'y (m)'
set format xy '%.10g'
set cbrange [0:50]
set cblabel 'Slip (%); 50 is also more, or no way up'
set bmargin 7
set key at screen 0.5, character 1 center center horizontal maxrows 1
track = '#ffffff'

plot ARG1 index 0 using 1:2:(100 * $3) with image, \
    ARG1 index 2 using 1:2:3:4 with vectors nohead linecolor rgb '#aaaaaa' linewidth 1.5 \
        title (SOIL_records > 1 ? 'change of soil' : ''), \
    ARG1 index 1 using 1:2:3:4 with vectors nohead linecolor rgb '#e8112d' linewidth 2.5 \
        title '40 % limit', \
    ARG3 using 'x_m':'y_m' with lines linetype 4 linewidth 2.5 dashtype 2 \
        title (outcome eq 'arrived' ? '' : 'the rest of the route'), \
    ARG2 using 'x_m':'y_m' with lines linetype 7 linewidth 5 title 'track, with the ends of legs', \
    ARG2 using 'x_m':'y_m' with lines linecolor rgb track linewidth 2.5, \
    ARG4 using (shown($0) ? column('end_x_m') : NaN):'end_y_m' with points pointtype 7 pointsize 3 \
        linecolor rgb track, \
    ARG4 using 'end_x_m':'end_y_m':(shown($0) ? strcol('leg') : '') with labels

# ARG1: wheel tests, with a column held_out. ARG2 to ARG4: the model's curves on the cited soils, the
# baseline recipe's and the default recipe's. A column of panels for each series.
set terminal pngcairo size 1500,950

count = 0
array names[100]
set table '/dev/null'
plot ARG1 using (count == 0 || names[count] ne strcol('series') ? \
    (count = count + 1, names[count] = strcol('series'), 0) : 0) with table
unset table

array quantities[3] = ['pull_N', 'sinkage_m', 'torque_Nm']
array labels[3] = ['Drawbar pull (N)', 'Sinkage (mm)', 'Torque (N m)']
array scales[3] = [1, 1000, 1]
of(name, s, q) = strcol('series') eq names[s] ? scales[q] * column(name) : NaN
measured(s, q, held) = column('held_out') == held ? of('measured_'.quantities[q], s, q) : NaN

set multiplot layout 3,count margins 0.05,0.985,0.065,0.87 spacing 0.035,0.05 \
    title 'Before and after calibration on every other point'
set xrange [-0.03:0.63]
set xtics 0.2
set offsets 0, 0, graph 0.08, 0
do for [q = 1:3] {
    do for [s = 1:count] {
        set title q == 1 ? names[s] : ''
        set ylabel s == 1 ? labels[q] : ''
        set xlabel q == 3 ? 'Slip' : ''
        if (q == 1) { set yrange [*<0:*] } else { set yrange [0:*] }
        if (q == 1 && s == 1) {
            set key at screen 0.5,0.935 center center vertical maxrows 1 samplen 4
        } else {
            unset key
        }
        plot ARG2 using 'slip':(of(quantities[q], s, q)) with lines \
                linecolor rgb '#999999' linewidth 2 dashtype 2 title 'cited soil', \
            ARG3 using 'slip':(of(quantities[q], s, q)) with lines \
                linetype 5 dashtype 4 title 'baseline recipe', \
            ARG4 using 'slip':(of(quantities[q], s, q)) with lines linetype 1 title 'default recipe', \
            ARG1 using 'slip':(measured(s, q, 0)) with points linetype 7 title 'fitted', \
            ARG1 using 'slip':(measured(s, q, 1)) with points linetype 2 title 'held out'
    }
}
unset multiplot

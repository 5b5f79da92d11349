# ARG1: wheel tests. ARG2: the model's curves. A column of panels for each series.
set terminal pngcairo size 1500,900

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

set multiplot layout 3,count margins 0.05,0.985,0.07,0.9 spacing 0.035,0.05 \
    title 'Model against measurement: cited soils, nothing fitted'
set xrange [-0.03:0.63]
set xtics 0.2
set offsets 0, 0, graph 0.08, 0
do for [q = 1:3] {
    do for [s = 1:count] {
        set title q == 1 ? names[s] : ''
        set ylabel s == 1 ? labels[q] : ''
        set xlabel q == 3 ? 'Slip' : ''
        if (q == 1) { set yrange [*<0:*] } else { set yrange [0:*] }
        if (q == 1 && s == 1) { set key bottom right } else { unset key }
        plot ARG2 using 'slip':(of(quantities[q], s, q)) with lines linetype 1 title 'model', \
            ARG1 using 'slip':(of('measured_'.quantities[q], s, q)) \
            with points linetype 2 pointtype 7 title 'measured'
    }
}
unset multiplot

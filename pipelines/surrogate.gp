# ARG1: surrotrain's errors on a grid of slip and sinkage. A column of panels for each force.
set terminal pngcairo size 1500,850
array forces[3] = ['pull_N', 'load_N', 'torque_Nm']
array labels[3] = ['Pull (N)', 'Load (N)', 'Torque (N m)']
array ranges[3]
do for [f = 1:3] {
    stats ARG1 using forces[f] nooutput
    ranges[f] = STATS_max - STATS_min
}

set multiplot layout 2,3 margins 0.05,0.93,0.075,0.9 spacing 0.09,0.1 \
    title "VIPER's wheel on GRC-1, and the default surrogate's errors"
set autoscale fix
unset grid
do for [row = 1:2] {
    if (row == 2) {
        set palette defined (-1 '#0072b2', 0 '#ffffff', 1 '#d55e00')
        set cbrange [-0.02:0.02]
        set xlabel 'Slip'
    }
    do for [f = 1:3] {
        set title row == 1 ? labels[f] : 'Network less physics (% of the range)'
        set ylabel f == 1 ? 'Sinkage (mm)' : ''
        plot ARG1 using 'slip':(1000 * column('sinkage_m')):\
            (row == 1 ? column(forces[f]) : 100 * column('error_'.forces[f]) / ranges[f]) with image
    }
}
unset multiplot

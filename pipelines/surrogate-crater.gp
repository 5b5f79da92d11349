# ARG1: surrotrain's errors at the states that a run's wheels met.
set terminal pngcairo size 1500,900
array forces[4] = ['pull_N', 'load_N', 'torque_Nm', 'side_N']
array labels[4] = ['Pull (N)', 'Load (N)', 'Torque (N m)', 'Side force (N)']

set multiplot layout 4,2 margins 0.06,0.985,0.07,0.9 spacing 0.06,0.045 \
    title 'The four wheels along the crater run'
set autoscale xfix
set key horizontal
do for [f = 1:4] {
    set xlabel f == 4 ? 'Time (s)' : ''
    set ylabel labels[f]
    set title f == 1 ? 'Steady force of the physics, at each state met' : ''
    plot ARG1 using 'time_s':forces[f] with points linetype 1 pointsize 0.25, \
        '' using 'time_s':(strcol('outside') ne '' ? column(forces[f]) : NaN) \
        with points linetype 2 pointtype 6 title f == 1 ? 'outside the box' : ''
    set ylabel ''
    set title f == 1 ? 'Network less physics' : ''
    plot ARG1 using 'time_s':'error_'.forces[f] with points linetype 3 pointtype 7 pointsize 0.25
}
unset multiplot

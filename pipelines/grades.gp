# ARG1: the grade table. ARG2: the slope tests.
set terminal pngcairo size 1500,750
slip(vehicle, soil, carry) = strcol('vehicle') eq vehicle && strcol('soil') eq soil && \
    column('shear_carry') == carry ? column('slip') : NaN
campaign(year) = column('campaign') == year ? column('measured_slip') : NaN
# A climb that fails is shown by its status, at the top.
failure(vehicle) = strcol('vehicle') eq vehicle && strcol('status') ne 'ok' ? 0.97 : NaN

set multiplot layout 1,2 margins 0.05,0.985,0.09,0.9 spacing 0.05,0
set xlabel 'Grade (°)'
set ylabel 'Slip'
set xrange [-0.5:26.5]
set yrange [-0.03:1]

set title "On Earth: NASA's test unit, mgru3\n "
plot ARG1 using 'grade_deg':(slip('mgru3', 'GRC-1', 0)) with linespoints linetype 1 \
        title 'GRC-1, as catalogued', \
    '' using 'grade_deg':(slip('mgru3', 'GRC-1-slope', 0)) with linespoints linetype 2 \
        title 'GRC-1-slope, fitted to these tests', \
    '' using 'grade_deg':(failure('mgru3')):'status' with labels textcolor linetype 2, \
    ARG2 using 'grade_deg':(campaign(2021)) with points linetype 7 pointsize 1.6 \
        title 'measured in 2021', \
    '' using 'grade_deg':(campaign(2022)) with points linetype 7 pointtype 4 pointsize 1.6 \
        title 'measured in 2022'

set title "On the Moon\nThe soils are as on Earth: true lunar slip is likely higher"
unset ylabel
set arrow from 0,0.4 to 15,0.4 nohead linecolor rgb '#777777' dashtype 2
set label "VIPER's limit" at 0,0.42 textcolor rgb '#777777'
plot ARG1 using 'grade_deg':(slip('viper', 'GRC-1-slope', 0)) with linespoints linetype 2 \
        title 'VIPER, GRC-1-slope', \
    '' using 'grade_deg':(failure('viper')):'status' with labels textcolor linetype 2, \
    '' using 'grade_deg':(slip('viper', 'GRC-1', 0)) with linespoints linetype 1 \
        title 'VIPER, GRC-1', \
    '' using 'grade_deg':(slip('viper', 'GRC-1', 1)) with linespoints linetype 6 \
        title 'VIPER, GRC-1, full shear carry', \
    '' using 'grade_deg':(slip('rocker-bogie', 'GRC-1', 0)) with linespoints linetype 3 \
        title 'rocker-bogie, GRC-1', \
    '' using 'grade_deg':(slip('skid-steer', 'GRC-1', 0)) with linespoints linetype 4 \
        title 'skid-steer, GRC-1'
unset multiplot

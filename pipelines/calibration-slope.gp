# ARG1: slope tests. ARG2: steady curves on the cited and the fitted soil. ARG3: the same on samples
# of the fit. ARG4: runs from rest.
set title "MGRU3 on GRC-1 on Earth: fitted to NASA's 2022 tests, predicting those of 2021"
set xlabel 'Grade (degrees)'
set ylabel 'Slip'
set xrange [0:31]
set yrange [0:1.02]

on(name) = strcol('soil') eq name ? column('slip') : NaN
of(year) = column('campaign') == year ? column('measured_slip') : NaN
# Each sample's curve starts at 0 degrees; a gap there lifts the pen.
sampled(grade) = grade > 0 ? column('slip') : NaN

plot ARG3 using 'grade_deg':(sampled(column('grade_deg'))) with lines \
        linecolor rgb '#bfdcee' linewidth 1 title "40 samples of the fit's uncertainty", \
    ARG2 using 'grade_deg':(on('GRC-1')) with lines \
        linecolor rgb '#999999' linewidth 2 dashtype 2 title 'cited soil', \
    ARG2 using 'grade_deg':(on('GRC-1-2022')) with lines linetype 1 title 'fitted soil, steady', \
    ARG4 using 'grade_deg':'slip' with points linetype 3 pointtype 2 pointsize 1.4 \
        title 'fitted soil, driven from rest', \
    ARG1 using 'grade_deg':(of(2022)) with points linetype 7 pointsize 1.4 title '2022, fitted', \
    ARG1 using 'grade_deg':(of(2021)) with points linetype 2 pointsize 1.4 title '2021, held out'

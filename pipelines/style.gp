# The style of every plot. Colours are Okabe and Ito's, which colour-blind readers tell apart;
# line types 1 to 7 also differ in their markers.
set encoding utf8
set terminal pngcairo size 1200,750 font 'DejaVu Sans,11' noenhanced background '#ffffff'
set datafile separator comma
set datafile columnheaders

set linetype 1 linecolor rgb '#0072b2' linewidth 2 pointtype 7
set linetype 2 linecolor rgb '#d55e00' linewidth 2 pointtype 5
set linetype 3 linecolor rgb '#009e73' linewidth 2 pointtype 9
set linetype 4 linecolor rgb '#cc79a7' linewidth 2 pointtype 13
set linetype 5 linecolor rgb '#e69f00' linewidth 2 pointtype 11
set linetype 6 linecolor rgb '#56b4e9' linewidth 2 pointtype 15
set linetype 7 linecolor rgb '#000000' linewidth 2 pointtype 6
set linetype cycle 7
set palette defined (0 '#440154', 1 '#472d7b', 2 '#3b528b', 3 '#2c728e', 4 '#21918c', \
    5 '#28ae80', 6 '#5ec962', 7 '#addc30', 8 '#fde725') # viridis

set border 3 linecolor rgb '#555555'
set tics nomirror out scale 0.5 textcolor rgb '#333333'
set grid back linetype 1 linewidth 1 linecolor rgb '#e6e6e6'
set key top left Left reverse samplen 2 noautotitle

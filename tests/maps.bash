# shellcheck shell=bash
# What the tests of elevation models share.

# grid COLUMNS ROWS WEST SOUTH CELL FORMULA: an ASCII grid of an awk formula in x, y, i and j.
grid() {
    awk -v n="$1" -v m="$2" -v west="$3" -v south="$4" -v cell="$5" 'BEGIN {
        printf "ncols %s\nnrows %s\nxllcorner %s\nyllcorner %s\ncellsize %s\nNODATA_value -9999\n",
            n, m, west, south, cell
        for (j = 0; j < m; j++) for (i = 0; i < n; i++) {
            x = west + (i + 0.5) * cell; y = south + (m - j - 0.5) * cell
            printf "%.4f%s", ('"$6"'), i < n - 1 ? " " : "\n" } }'
}

# georeference FILE: its size, corner, pixels and projection, as GDAL reads them.
georeference() {
    gdalinfo -json -proj4 "$1" | jq -c '[.size, .geoTransform, .coordinateSystem.proj4]'
}

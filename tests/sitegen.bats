#!/usr/bin/env bats
# Described sites, their tables and their maps. Elevation models are in dem.bats.

load helpers

setup_file() {
    needs sitegen || return 0
}

zoned() {
    cat >zoned.ini <<'END'
[site]
x_min_m = 0
y_min_m = 0
x_max_m = 40
y_max_m = 20
[slope]
grade_deg = 10
[zone east]
soil = lunar
polygon_m = 20 0, 40 0, 40 20, 20 20
END
}

@test "the built-in sites are the files in data/sites" {
    sitegen flat --probe 3,-4 | diff - <(printf 'x_m,y_m,z_m,grade_deg\n3,-4,0,0\n')
    sitegen crater --format csv --cell 2 >named.csv
    sitegen --format csv --cell 2 <"$ROOT/data/sites/crater.ini" | diff - named.csv
    refuses 1 'those are crater, flat' sitegen moon --probe 0,0
}

@test "a stored site gives the same ground, and the same bytes every time" {
    sitegen crater -o one.h5
    sitegen crater --threads 1 | cmp - one.h5
    sitegen - --format csv --cell 1 <one.h5 | diff - <(sitegen crater --format csv --cell 1)
    head -c 9000 one.h5 >cut.h5
    refuses 1 cut.h5 sitegen cut.h5 -o out.h5
    [[ ! -e out.h5 ]]
    soilinfo -o table.h5
    refuses 1 table sitegen table.h5 --probe 0,0
}

@test "cells name the soil of their zone, and give its parameters if it is not built in" {
    zoned
    sitegen zoned.ini --format csv --cell 10 >cells.csv
    [[ $(head -n 1 cells.csv) == x_m,y_m,z_m,grade_deg,soil && $(wc -l <cells.csv) == 9 ]]
    every_row 'n("grade_deg") == 10 && t("soil") == (n("x_m") > 20 ? "lunar" : "")' <cells.csv
    echo 'cohesion_kPa = 0.9' >>zoned.ini
    sitegen zoned.ini | sitegen --format csv --cell 10 --soil grc-3 |
        every_row 'n("cohesion_Pa") == (n("x_m") > 20 ? 900 : 400)'
}

@test "a zone finds a file of soils beside its description" {
    mkdir lab
    printf 'soil,cohesion_Pa,friction_deg,kc_si,kphi_si,n0\nbin,123,30,1000,8e5,1\n' >lab/soil.csv
    printf '[zone]\nsoil = soil.csv\nx_m = 0\ny_m = 0\nradius_m = 2\n' >lab/site.ini
    sitegen lab/site.ini --probe 1,1 | every_row 't("soil") == "bin" && n("cohesion_Pa") == 123'
}

@test "a column goes back on the map, cell for cell" {
    zoned
    sitegen zoned.ini --format csv --cell 10 |
        awk '{ print $0 "," (NR == 1 ? "slip" : NR == 3 ? "" : NR) }' >table.csv
    sitegen --like zoned.ini --cell 10 --column slip -o map.tif <table.csv 2>notice
    grep -q '1 rows have no slip' notice
    [[ $(printf '5 15\n15 15\n35 5\n' | gdallocationinfo -valonly -geoloc map.tif | xargs) == '2 -32768 9' ]]
    sitegen --like zoned.ini --cell 10 --column slip --fill 1 table.csv >filled.tif
    [[ $(gdallocationinfo -valonly -geoloc filled.tif 15 15) == 1 ]]

    local map=(sitegen --like zoned.ini table.csv -o bad.tif)
    refuses 1 'has no column slop, only x_m' "${map[@]}" --column slop
    refuses 1 "table.csv:4: soil: 'lunar' is not a number" "${map[@]}" --column soil
    refuses 1 'table.csv:3: 15,15 is in a cell that an earlier' "${map[@]}" --column slip --cell 20
    refuses 1 'table.csv:2: 5,15 is off the map' "${map[@]}" --column slip --window 0,0,10,10
    [[ ! -e bad.tif ]]
}

@test "a described site becomes an elevation model and comes back" {
    sitegen crater --window 0,-4,8,4 --cell 0.05 -o crater.tif
    near "$(sitegen --dem crater.tif --probe 3.21,0.77 | values z_m)" \
        "$(sitegen crater --probe 3.21,0.77 | values z_m)" 1e-4
}

@test "a bad description gets its line and its cause" {
    bad() {
        printf '%b\n' "$2" >bad.ini
        refuses 1 "$1" sitegen ./bad.ini -o out.h5
    }
    bad 'bad.ini:1: unknown section [crator]; did you mean [crater]?' '[crator]'
    bad 'bad.ini:1: [crater] needs diameter_m' '[crater]\nx_m = 0\ny_m = 0'
    bad 'bad.ini:4: diameter_m:' '[crater]\nx_m = 0\ny_m = 0\ndiameter_m = -4'
    bad 'is the unit right?' '[crater]\nx_m = 0\ny_m = 0\ndiameter_m = 4\ndepth_m = 320'
    bad 'bad.ini:2: [slope]: a site may have no more than 1' '[slope]\n[slope]'
    bad 'bad.ini:2: soil: unknown soil' '[zone]\nsoil = jam\nx_m = 0\ny_m = 0\nradius_m = 1'
    bad 'bad.ini:2: soil: needs a name' '[zone]\nsoil =\nx_m = 0\ny_m = 0\nradius_m = 1'
    bad 'bad.ini:2: Soil*: unknown soil' '[zone]\nSoil* = cheese\nx_m = 0\ny_m = 0\nradius_m = 1'
    bad 'bad.ini:4: Polygon (m): was already given on line 3' \
        '[zone]\nsoil = lunar\npolygon_m = 0 0, 1 0, 1 1\nPolygon (m) = 0 0, 2 0, 2 2'
    bad 'needs one shape' '[zone]\nsoil = lunar'
    bad "bad.ini:3: polygon_m: '5' is no corner" '[zone]\nsoil = lunar\npolygon_m = 0 0, 1 0, 5'
    bad 'past the limit of 2000000' '[rock-field]\nx_m = 0\ny_m = 0\nradius_m = 1e6'
    bad 'describes nothing' '# empty'
    [[ ! -e out.h5 ]]
}

@test "a description as people save it gives the same site" {
    zoned
    sitegen zoned.ini --format csv --cell 10 >clean.csv
    mkdir lunar # A folder beside it is no file of soils.
    sed 's/grade_deg = 10/Grade (deg) = 10,0  ; steep/; s/x_max_m = 40/x_max_km=0.04/; s/zone/Zone/; s/$/\r/' \
        zoned.ini | iconv -t UTF-16 >saved.ini
    sitegen ./saved.ini --format csv --cell 10 | diff - clean.csv
}

@test "what is past a limit is refused at once, in little memory" {
    skip_if_sanitized
    limited() { bash -c 'ulimit -v 600000; timeout 20 "$@"' - "$@"; }
    refuses 1 'limit of 100000000' limited sitegen flat --window -1e8,-1e8,1e8,1e8 --cell 0.001 -o out.tif
    refuses 1 'out of memory: 726 MB' limited sitegen flat --cell 0.0021 -o out.tif
    refuses 1 'limit of 100000 sections' limited sitegen -o out.h5 < <(yes '[rock]')
    refuses 1 'limit of 1000000 rows' limited sitegen flat --route - < <(echo x_m,y_m; yes 1,2)
    refuses 1 'limit of 100000000 stretches' limited sitegen flat --cell 0.001 --route - <<<$'x_m,y_m\n0,0\n1e8,0'
    refuses 1 'from a pipe' limited sitegen --dem - -o out.h5 < <(yes)
    printf '[crater-field]\nx_m = 0\ny_m = 0\nradius_m = 1e8\n' >wide.ini
    refuses 1 'limit of 2000000' limited sitegen wide.ini -o out.h5
    printf '[zone]\nsoil = lunar\npolygon_m = %s0 1\n' "$(printf '1 0, %.0s' {1..10000})" >corners.ini
    refuses 1 'from 3 to 10000 corners' limited sitegen corners.ini -o out.h5
    gdal_create -outsize 9000 9000 -a_ullr 0 9e3 9e3 0 -ot Float32 -co TILED=YES -co SPARSE_OK=YES large.tif
    refuses 1 'large.tif: out of memory' limited sitegen large.tif -o out.h5
    limited sitegen large.tif --window 0,0,100,100 -o piece.h5
    [[ ! -e out.h5 && ! -e out.tif ]]
}

@test "options that make no sense together are refused" {
    refuses 2 '--probe' sitegen flat --probe 1
    refuses 2 'both --like SITE and --column NAME' sitegen --like flat -o map.tif
    refuses 2 '--pixel-size is for an elevation model' sitegen flat --pixel-size 5 -o out.h5
    refuses 2 '--window cuts' sitegen flat --window 0,0,1,1 -o out.h5
    refuses 1 'give a larger --cell' sitegen crater --cell 0.001 --format csv
}

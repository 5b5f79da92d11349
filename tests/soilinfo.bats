#!/usr/bin/env bats

load helpers

@test "soilinfo prints the catalogue as data/soils.csv has it" {
    soilinfo | cut -d, -f1-16 | diff - <(cut -d, -f1-16 "$ROOT/data/soils.csv")
}

@test "every parameter of every soil has a status and a source" {
    soilinfo --sources >sources.csv
    [[ $(head -n 1 sources.csv) == soil,parameter,value,unit,status,source ]]
    [[ $(values soil <sources.csv | wc -l) == $((15 * $(soilinfo | values soil | wc -l))) ]]
    every_row 't("status") ~ /^(secondary|estimate|fitted)$/ && t("source") != ""' <sources.csv
    grep -q '^TYII,shear_modulus_m,0.011,m,secondary,"Ding' sources.csv
    grep -q '^dry-sand,density_kg_m3,1600,kg/m^3,estimate' sources.csv
}

@test "names match in any letter case, and a near miss gets a suggestion" {
    [[ $(soilinfo grc-1 LUNAR | values soil | xargs) == 'GRC-1 lunar' ]]
    refuses 1 "unknown soil 'GRC1'; did you mean GRC-1?" soilinfo GRC1
    refuses 1 'the choices are GRC-1' soilinfo marzipan
}

@test "a user's table is converted, completed, and keeps its other columns" {
    printf 'soil,cohesion_kPa,friction_deg,kc_kN,kphi_kN,n0,lab\nmine,0.5,30,1,800,1,B2\n' >my.csv
    soilinfo my.csv | every_row 'n("cohesion_Pa") == 500 && n("kphi_si") == 8e5 &&
        n("shear_modulus_m") == 0.018 && t("lab") == "B2"'
    soilinfo my.csv:MINE --sources | grep -q '^mine,kc_si,1000,N/m^(n+1),given,my.csv$'
    refuses 1 "my.csv: unknown soil 'yours'" soilinfo my.csv:yours
}

@test "a catalogue soil with one value changed cites only the rest" {
    printf 'soil,n0\nGRC-1,0.9\n' | soilinfo - --sources >sources.csv
    grep -q '^GRC-1,n0,0.9,1,given,stdin$' sources.csv
    grep -q '^GRC-1,kc_si,700,.*,secondary,"Oravec' sources.csv
}

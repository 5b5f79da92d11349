#!/usr/bin/env bash
# Many drives: on one core against two, the steady solver against driving, and a campaign's memory.
set -euo pipefail
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"
campaign=$(realpath "$(dirname "$0")/../../pipelines/campaign")

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

sweep=(vehsim --vehicle viper --grade 0:19:1 --summary)
"${sweep[@]}" --threads 1 | cmp - <("${sweep[@]}" --threads 2)
read -r one two steady < <(race 5 "${sweep[*]} --threads 1" "${sweep[*]} --threads 2" \
    "${sweep[*]} --steady --friction 35:39.995:0.005 --threads 1")
report 'a vehsim sweep on two cores' 'one core' s "$two" "$one" '1.8 or more' \
    'VIPER for 30 s on each of 20 grades; best of 5; the same bytes'
read -r solve drive < <(awk "BEGIN { print 1000 * $steady / 20000, 1000 * $one / 20 }")
report 'a case of vehsim --steady' 'driving it for 30 s' ms "$solve" "$drive" '' \
    'those grades on 1000 soils; best of 5; one core'

peak_mb() {
    { echo friction_deg; seq -f '35.%04g' "$1"; } >soils.csv
    /usr/bin/time -f %M "$campaign" soils.csv work --vehicle viper --grade 0:18:2 --launch steady \
        --duration 0.5 2>&1 >/dev/null | awk '{ print $1 / 1024 }'
}
report "peak memory of a campaign of 10000 drives" 'a tenth of them' MB "$(peak_mb 1000)" \
    "$(peak_mb 100)" 'about 1' 'VIPER for 0.5 s each; resident set of the largest process'

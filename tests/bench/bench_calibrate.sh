#!/usr/bin/env bash
# calibrate's default recipe on the five wheel series.
set -euo pipefail
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

cd "$(dirname "$0")/../../data"
fit='calibrate wheel-tests.csv --quiet --threads 1'
read -r once samples < <(race 5 "$fit" "$fit --samples 200")
report 'calibrating five wheel series' 'a second' s "$once" 1 'over 5' \
    'default recipe; the whole command; best of 5; one core'
report 'that and 200 samples of each' 'calibrating 200 times' s "$samples" \
    "$(awk -v once="$once" 'BEGIN { print 200 * once }')" 'over 10' 'best of 5; one core'

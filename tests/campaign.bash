# shellcheck shell=bash
# What the tests of campaigns share, here and on Slurm.

CAMPAIGN=("$ROOT/pipelines/campaign" soils.csv work --vehicle skid-steer --grade '0,10,40'
    --launch steady --duration 0.5)

# Writes the cases, what one vehsim makes of them, and a vehsim that logs the shards that it is given
# and is killed in the midst of the one that the file `doomed` names.
prepare_campaign() {
    soilinfo GRC-1 GRC-3 lunar TYII dry-sand -o soils.csv
    vehsim --summary --number --cases soils.csv "${CAMPAIGN[@]:3}" -q -o whole.csv
    cat >mortal <<'END'
#!/usr/bin/env bash
[[ $* =~ --shard\ ([0-9]+) ]] || exec vehsim "$@"
echo "${BASH_REMATCH[1]}" >>started
grep -qsx "${BASH_REMATCH[1]}" doomed || exec vehsim "$@"
exec timeout --foreground -s KILL 0.3 vehsim "$@" --duration 1e6 --grade 0
END
    chmod +x mortal
    export VEHSIM=$PWD/mortal SHARDS=4
}

# resumes_after_a_kill [PREFIX...]: the runner names a killed shard, and then runs that one alone.
resumes_after_a_kill() {
    echo 3 >doomed
    refuses 1 'no result from shard 3 of 4' "$@" "${CAMPAIGN[@]}"
    rm doomed started
    "$@" "${CAMPAIGN[@]}" | cmp - whole.csv
    [[ $(<started) == 3 ]]
}

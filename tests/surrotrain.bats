#!/usr/bin/env bats
# surrotrain, and its models in wheelsolve and vehsim.

load helpers

SMALL=(--neurons 6 --blocks 1 --iterations 3)
VIPER=(--soil GRC-1 --wheel viper)
CRATER=(--vehicle viper --site crater --speed 0.2 --duration 45 --summary --from 0)

# The sanitizers get smaller networks, and skip the tests of accuracy.
setup_file() {
    export DEFAULT=$BATS_FILE_TMPDIR/default.h5 VEHICLE=$BATS_FILE_TMPDIR/vehicle.h5
    export TABLE=$BATS_FILE_TMPDIR/table.csv
    export OMP_NUM_THREADS=1 # other tests have the other cores
    local size=()
    [[ -z ${REGOLITH_SANITIZED:-} ]] || size=(--points 600 --neurons 8 --iterations 4)
    surrotrain "${size[@]}" -o "$DEFAULT" 2>"$DEFAULT.log"
    surrotrain -q --for-vehicle "${size[@]}" -o "$VEHICLE"
    wheelsolve "${VIPER[@]}" --slip 0:0.6:0.05 --sinkage 0.005:0.05:0.005 |
        cut -d, -f3-6,8 >"$TABLE"
}

# As refuses, and it leaves no file.
refuses_to_train() {
    refuses "$1" "$2" surrotrain -q "${@:3}" -o refused.h5
    [[ -z $(compgen -G '*refused*') ]]
}

@test "the default's held-out RMSE is at most 0.01 % of each range, with no violations" {
    skip_if_sanitized
    surrotrain --model "$DEFAULT" --report >report.csv
    [[ $(head -n 1 report.csv) == output,rmse,max_error,rmse_per_range,r2,* ]]
    [[ $(values output <report.csv | paste -s) == $'pull_N\tload_N\ttorque_Nm' ]]
    every_row 'n("rmse_per_range") <= 1e-4 && n("points") == 2000 && n("violations") == 0' <report.csv
}

@test "and so is its error on a grid of wheelsolve's own, to the box's corners" {
    skip_if_sanitized
    grid=("${VIPER[@]}" --slip -0.4:0.9:0.02 --sinkage 0.002:0.06:0.002)
    wheelsolve "${grid[@]}" | wheelsolve -q - --surrogate "$DEFAULT" --rename load_N=true_load |
        every_row 't("solver") == "surrogate" && abs(n("load_N") - n("true_load")) < 1 &&
            abs(n("pull_N") - n("measured_pull_N")) < 1'
    wheelsolve "${grid[@]}" | surrotrain --model "$DEFAULT" --report - |
        every_row 'n("rmse_per_range") <= 1e-4 && n("points") == 66 * 30'
}

@test "a term that the reference breaks is dropped with a notice" {
    grep -q "dropped the physics term 'pull grows with slip" "$DEFAULT.log"
    surrotrain --model "$DEFAULT" --terms |
        every_row 't("status") == (t("term") == "pull-grows" ? "broken" : "kept")'
    surrotrain -q "${SMALL[@]}" --points 200 --slip -0.4:0.1 --terms | every_row 't("status") == "kept"'
    awk -F, -v OFS=, 'NR > 1 { $3 = 2000 - $3 } 1' "$TABLE" |
        surrotrain "${SMALL[@]}" --terms 2>log | grep -q ^load-grows,broken
    grep -q "'load grows with sinkage': the table breaks it" log
}

@test "on 50 noisy points the terms cut violations" {
    points=(awk -f "$ROOT/pipelines/surrogate-points.awk")
    "${points[@]}" -v seed=100 -v count=500 | wheelsolve - "${VIPER[@]}" >clean.csv
    violations=(0 0)
    for seed in 1 2 3; do
        "${points[@]}" -v seed=$seed -v count=66 | wheelsolve - "${VIPER[@]}" |
            "${points[@]}" -v seed=$seed -v noise=0.02 >noisy.csv
        for on in 0 1; do
            count=$(surrotrain -q noisy.csv "${SMALL[@]}" --physics-weight $((10 * on)) |
                surrotrain --model - clean.csv --report | values violations | paste -sd+)
            violations[on]=$((violations[on] + count))
        done
    done
    between $((2 * violations[1])) 0 $((violations[0] - 1))
}

@test "a seed gives the same bytes at any thread count, and another seed does not" {
    surrotrain -q "${SMALL[@]}" --points 600 --threads 1 >one.h5
    surrotrain -q "${SMALL[@]}" --points 600 --threads 3 | cmp - one.h5
    surrotrain --model one.h5 --report >one.csv
    surrotrain -q "${SMALL[@]}" --points 600 --report | diff - one.csv
    [[ $(surrotrain -q "${SMALL[@]}" --points 600 --seed 2 --report) != "$(<one.csv)" ]]
}

@test "a range makes an input, and a slip angle adds the side force" {
    surrotrain -q "${SMALL[@]}" --points 600 --slip-angle -10:10 --friction 30:42 -o wide.h5
    surrotrain --model wide.h5 --format json | jq -e '
        .inputs == ["slip", "sinkage_m", "slip_angle_rad", "friction_rad"] and
        .outputs == ["pull_N", "load_N", "torque_Nm", "side_N"] and .box.slip == [-0.4, 0.9]'
    cases=("${VIPER[@]}" --sinkage 0.03 --slip 0.2 --slip-angle '-8,8' --friction '31,41')
    wheelsolve "${cases[@]}" | wheelsolve -q - --surrogate wide.h5 --rename load_N=true_load |
        every_row 't("solver") == "surrogate" && abs(n("pull_N") - n("measured_pull_N")) < 15 &&
            abs(n("side_N") - n("measured_side_N")) < 15'
}

@test "a table is learnt from stdin, and judged on rows held out" {
    surrotrain -q --neurons 8 --iterations 8 --report <"$TABLE" >report.csv
    every_row 'n("rmse_per_range") < 0.005 && n("points") == 16' <report.csv
    { echo 'Rig 2'; sed '1s/sinkage_m/Sinkage (m)/; y/,./;,/; s/$/\r/' "$TABLE"; } |
        surrotrain -q --neurons 8 --iterations 8 --report | diff - report.csv
}

@test "a table at one load is said to be patchy, and its load is not learnt" {
    wheelsolve "${VIPER[@]}" --load 182 --slip 0:0.8:0.02 | surrotrain "${SMALL[@]}" -o rig.h5 2>log
    grep -q 'left out load_N' log
    grep -q 'in the rest the network guesses' log
    wheelsolve -q --surrogate rig.h5 --load 182 --slip 0.2 |
        every_row 'abs(n("sinkage_m") - 0.022236) < 1e-5 && abs(n("pull_N") - 56.8) < 2'
}

@test "wheelsolve finds a sinkage and a slip on the network" {
    skip_if_sanitized
    wheelsolve -q "${VIPER[@]}" --load 100,300 --pull -10,0,25 --surrogate "$DEFAULT" >ours.csv
    every_row 't("solver") == "surrogate"' <ours.csv
    wheelsolve -q ours.csv | every_row 'abs(n("pull_N") - n("measured_pull_N")) < 0.1 &&
        abs(n("sinkage_m") - n("measured_sinkage_m")) < 1e-5'
}

# falls_back WORDS OPTION...
falls_back() {
    wheelsolve "${@:2}" --surrogate "$DEFAULT" 2>log | diff - <(wheelsolve "${@:2}" |
        sed '1s/$/,solver/; 1!s/$/,physics/')
    grep "answered 0 of 1 cases.*$1" log
}

@test "outside the box, or on another soil or wheel, the physics answers and says so" {
    falls_back 'slip was outside' "${VIPER[@]}" --load 20 --slip 0.95
    falls_back 'sinkage_m was outside' "${VIPER[@]}" --load 3000 --slip 0.2
    falls_back 'slip_angle_deg was outside' "${VIPER[@]}" --load 182 --slip 0.2 --slip-angle 5
    falls_back 'another soil' --soil GRC-3 --wheel viper --load 182 --slip 0.2
    falls_back 'another soil' "${VIPER[@]}" --load 182 --slip 0.2 --friction 38.01
    falls_back 'another wheel' --soil GRC-1 --wheel rocker-bogie --load 50 --slip 0.2
    falls_back 'other switches' "${VIPER[@]}" --load 182 --slip 0.2 --slip-sinkage none
}

@test "the crater run uses the network for 95 % of its steps, and ends within 2 %" {
    skip_if_sanitized
    vehsim "${CRATER[@]}" >physics.csv
    vehsim -q "${CRATER[@]}" --surrogate "$VEHICLE" | every_row "n(\"surrogate_share\") >= 0.95 &&
        abs(n(\"distance_m\") / $(values distance_m <physics.csv) - 1) <= 0.02 &&
        abs(n(\"energy_J\") / $(values energy_J <physics.csv) - 1) <= 0.02"
}

@test "vehsim counts what fell back, and a run's states can be reported on" {
    drive=(--vehicle viper --duration 3)
    vehsim "${drive[@]}" --soil GRC-3 --summary --surrogate "$VEHICLE" 2>log >other.csv
    grep -q 'answered 0 of .*another soil' log
    [[ $(values energy_J <other.csv) == $(vehsim "${drive[@]}" --soil GRC-3 --summary | values energy_J) ]]
    vehsim -q --vehicle viper --steady --grade 10 --surrogate "$VEHICLE" |
        every_row 'n("surrogate_share") > 0.9 && t("status") == "ok"'
    vehsim "${drive[@]}" -o run.h5
    surrotrain --model "$VEHICLE" --run run.h5 --report |
        every_row 'n("outside_share") < 0.05 && n("points") > 200'
    [[ $(surrotrain --model "$VEHICLE" --run run.h5 --errors | values time_s | tail -n 1) == 3 ]]
    surrotrain --model "$DEFAULT" --run run.h5 --report | every_row 'n("outside_share") > 0.5'
}

# build_header COMPILER FLAG...: of model.h, with every warning.
build_header() {
    "$@" -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror -I. -o model \
        "$ROOT/tests/data/use-surrogate.c" -lm
}

@test "the C header gives our answers, and derivatives that match finite differences" {
    surrotrain --model "$VEHICLE" -o model.h
    build_header "${CXX:-c++}" -x c++
    build_header "${CC:-cc}" -std=c99
    surrotrain --model "$VEHICLE" --errors >ours.csv
    { echo inside,pull,load,torque,side,normal_load,gap
      awk -F, -v OFMT=%.17g 'NR > 1 { print $1, $2, $3 * atan2(1, 1) / 45, $4, $5 }' ours.csv | ./model
    } | paste -d, - ours.csv | every_row 'n("inside") == 1 && n("gap") < 0.01 &&
        abs(n("pull") - n("pull_N") - n("error_pull_N")) < 1e-4 &&
        abs(n("load") - n("load_N") - n("error_load_N")) < 1e-4 &&
        abs(n("torque") - n("torque_Nm") - n("error_torque_Nm")) < 1e-4 &&
        abs(n("side") - n("side_N") - n("error_side_N")) < 1e-4'
    [[ $(./model <<<'0.2 0.07 0 0 0') == 0,* && $(./model <<<'nan 0.02 0 0 0') == 0,* ]]
}

@test "headers of different names live in one program" {
    surrotrain --model "$DEFAULT" --name bench -o bench.h
    surrotrain --model "$VEHICLE" --name rover -o rover.h
    printf '#include "%s.h"\n' bench rover bench | "${CC:-cc}" -fsyntax-only -I. -x c -
    refuses 2 'must be a letter' surrotrain --model "$DEFAULT" --name 'a-b' --format c
}

@test "users' text stays text in C and JSON" {
    name=$'é */ "a" \\ ??/ @$ %s\t#include <x>' file=$'new\nline \xff */.csv'
    soilinfo GRC-1 | NAME=${name//\"/\"\"} awk -F, -v OFS=, 'NR > 1 { $1 = "\"" ENVIRON["NAME"] "\"" } 1' \
        >"${file//\//}"
    surrotrain -q "${SMALL[@]}" --points 50 --soil "${file//\//}" -o named.h5
    [[ $(surrotrain --model named.h5 --format json | jq -r .soil) == "$name" ]]
    surrotrain --model named.h5 -o model.h
    build_header "${CC:-cc}" -std=c99
    [[ $(./model about | jq -r .soil) == "$name" ]]
    [[ $(./model about | jq -r .history) == *'line '* ]]
    surrotrain --model named.h5 --format onnx | grep -qaF "$name"
}

@test "an empty range, too few rows, NaN or a diverging fit leaves no model" {
    refuses_to_train 2 'the range 0.5:0.1 is empty' --slip 0.5:0.1
    refuses_to_train 2 'is empty' --sinkage 0.02
    refuses_to_train 1 'nothing to learn' --rut-depth 0.1
    refuses_to_train 1 'too few rows: it has 9' <(head "$TABLE")
    refuses_to_train 1 ':5: torque_Nm: needs a value' <(sed '5s/[^,]*$/NaN/' "$TABLE")
    refuses_to_train 1 ':5: slip: needs a value' <(sed '5s/^[^,]*/NaN/' "$TABLE")
    refuses_to_train 1 'has no column sinkage_m' <(cut -d, -f1,3 "$TABLE")
    refuses_to_train 1 'has no column to learn' <(cut -d, -f1,2 "$TABLE")
    refuses_to_train 1 'the fit diverged' --neurons 8 <(awk -F, -v OFS=, '
        function noise() { return (x = (x + 1) * 48271 % 2147483647) % 100 }
        NR > 1 { $3 = noise(); $4 = noise(); $5 = noise() } 1' "$TABLE")
}

@test "limits and mistakes are refused before any training" {
    refuses_to_train 2 'more than the limit of 8000' --neurons 64 --blocks 8
    refuses_to_train 2 'at most 1e+06' --points 2000000
    refuses_to_train 2 'past the axle' --sinkage 0.1:0.5
    refuses_to_train 2 'at most 1' --slip 0:2
    refuses_to_train 2 'its rows set the box' "$TABLE" --slip 0:0.5
    refuses_to_train 2 'is trained already' --model "$DEFAULT" --seed 3
    refuses_to_train 1 'a surrogate is of one' --soil GRC-1,GRC-3
    refuses 1 'absent/model.h5' surrotrain -o absent/model.h5
    refuses 2 'a model is no table' surrotrain -o model.csv
}

@test "too little memory is one line" {
    skip_if_sanitized
    refuses 1 'out of memory' timeout 20 bash -c \
        'ulimit -v 700000; OPENBLAS_NUM_THREADS=1 surrotrain -q --neurons 50 -o big.h5'
}

@test "a file that is cut off, corrupted or of another kind gets one line" {
    head -c 20000 "$DEFAULT" >cut.h5
    refuses 1 cut.h5 surrotrain --model cut.h5 --report
    cp "$DEFAULT" spoilt.h5
    printf 'spoilt' | dd of=spoilt.h5 bs=1 seek=$(($(wc -c <spoilt.h5) - 9000)) conv=notrunc status=none
    refuses 1 spoilt.h5 wheelsolve --surrogate spoilt.h5 --load 182 --slip 0.2
    wheelsolve "$TABLE" -q "${VIPER[@]}" -o table.h5
    refuses 1 'is a table, not a surrogate' vehsim --vehicle viper --surrogate table.h5 --summary
    refuses 1 'is not an HDF5 file' surrotrain --model "$TABLE" -o model.onnx
}

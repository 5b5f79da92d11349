#!/usr/bin/env bats

load helpers

VIPER=(--soil GRC-1 --wheel viper)

# The instruction sets that this processor has.
instruction_sets() {
    for isa in portable avx2 avx512; do
        if REGOLITH_ISA=$isa soilinfo &>/dev/null; then echo "$isa"; fi
    done
}

@test "the reference points are met on every instruction set" {
    for isa in $(instruction_sets); do
        REGOLITH_ISA=$isa wheelsolve "$ROOT/tests/data/wheel-points.csv" >points.csv
        [[ $(wc -l <points.csv) == 57 ]]
        every_row 'abs(n("sinkage_m") / n("expected_sinkage_m") - 1) <= 1e-5 &&
            abs(n("pull_N") - n("expected_pull_N")) <= 1e-5 * n("load_N") &&
            abs(n("side_N") - n("expected_side_N")) <= 1e-5 * n("load_N") &&
            abs(n("torque_Nm") - n("expected_torque_Nm")) <= 1e-5 * n("load_N") * n("radius_m")' \
            <points.csv
    done
}

@test "every switch meets its reference on every instruction set" {
    for isa in $(instruction_sets); do
        while IFS=, read -r options sinkage pull side torque; do
            # shellcheck disable=SC2086
            REGOLITH_ISA=$isa wheelsolve $options | every_row "
                abs(n(\"sinkage_m\") / $sinkage - 1) <= 1e-5 &&
                abs(n(\"pull_N\") - ($pull)) <= 1e-5 * 182.25 &&
                abs(n(\"side_N\") - ($side)) <= 1e-5 * 182.25 &&
                abs(n(\"torque_Nm\") - ($torque)) <= 1e-5 * 182.25 * 0.25"
        done < <(tail -n +2 "$ROOT/tests/data/wheel-options.csv")
    done
}

@test "the validation errors are those of an independent implementation" {
    wheelsolve --errors <"$ROOT/data/wheel-tests.csv" >errors.csv
    [[ $(head -n 1 errors.csv) == series,quantity,points,rmse,bias ]]
    rounded() { awk -F, -v q="$1" -v f="$2 " -v k="$3" '$2 == q { printf f, k * $4 }' errors.csv; }
    [[ $(rounded pull_N %.2f 1) == '7.67 4.00 14.38 9.18 3.00 ' ]]
    [[ $(rounded sinkage_m %.2f 1000) == '4.17 7.73 16.11 13.65 4.75 ' ]]
    [[ $(rounded torque_Nm %.3f 1) == '0.580 0.527 0.818 0.543 ' ]]
}

@test "errors are kept apart by swept option, and unsolved rows are counted" {
    run --separate-stderr wheelsolve "$ROOT/data/wheel-tests.csv" --errors --n0 1,3
    [[ ${lines[0]} == n0,series,quantity,points,rmse,bias ]]
    # shellcheck disable=SC2154
    [[ $stderr == *'no answer in '*' of 54 cases'* ]]
    refuses 1 measured_pull_N wheelsolve "${VIPER[@]}" --load 1 --slip 0 --errors </dev/null
}

@test "a pull gives the lowest slip that makes it" {
    # A quarter of VIPER's lunar weight on 0, 5, 10, 15 and 20 degrees.
    awk 'BEGIN { print "load_N,pull_N"; for (g = 0; g <= 20; g += 5)
                 print 182.25 * cos(g / 57.29578) "," 182.25 * sin(g / 57.29578) }' >grades.csv
    [[ $(wheelsolve "${VIPER[@]}" grades.csv | values slip | xargs printf '%.3f ') == \
        '0.023 0.063 0.109 0.167 0.252 ' ]]
    # Pull peaks at 83.58 N near a slip of 0.52: just under it there are two answers, close by.
    wheelsolve "${VIPER[@]}" --load 182.25 --slip 0.4:0.6:0.001 >curve.csv
    read -r pull slip < <(awk -F, 'NR > 1 && $6 > p { p = $6; s = $4 }
                                   END { printf "%.6f %s\n", p - 1e-3, s }' curve.csv)
    wheelsolve "${VIPER[@]}" --load 182.25 --pull "$pull" |
        every_row "n(\"slip\") < $slip && n(\"slip\") > $slip - 0.01"
}

@test "load and sinkage, slip and pull, invert each other" {
    wheelsolve "${VIPER[@]}" --load 150 --slip -0.3,0.1,0.3 --rut-depth 0,0.01 >forward.csv
    cut -d, -f1,2,4,5,6 forward.csv | wheelsolve | every_row 'abs(n("load_N") - 150) < 1e-3'
    cut -d, -f1,2,3,5,7 forward.csv | wheelsolve >back.csv
    [[ $(values slip <back.csv | xargs printf '%.4f ') == \
        '-0.3000 -0.3000 0.1000 0.1000 0.3000 0.3000 ' ]]
}

@test "the stresses along the arc add up to the forces" {
    options=("${VIPER[@]}" --load 182.25 --slip 0.2 --slip-angle 5 --rut-depth 0.005)
    read -r load torque < <(wheelsolve "${options[@]}" --stress | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { a = $at["angle_deg"] / 57.29578; tau = $at["shear_stress_Pa"]
          up = $at["normal_stress_Pa"] * cos(a) + tau * sin(a)
          if (NR > 2) { z += (a - a0) * (up + up0) / 2; m += (a - a0) * (tau + tau0) / 2 }
          a0 = a; up0 = up; tau0 = tau }
        END { print z * 0.25 * 0.2, m * 0.25 * 0.2 * 0.275 }')
    near "$load" 182.25 0.3
    near "$torque" "$(wheelsolve "${options[@]}" | values torque_Nm)" 0.05
}

@test "a case with no answer is a row with a status, and one warning" {
    run --separate-stderr wheelsolve "${VIPER[@]}" --load 182,1e6,2e6 --slip 0.2
    [[ $status == 0 && ${lines[2]} == GRC-1,viper,1000000,0.2,,,,,,buried ]]
    [[ $stderr == 'wheelsolve: no answer in 2 of 3 cases; the first, case 2, is buried' ]]
    [[ $(wheelsolve -q "${VIPER[@]}" --load 182 --pull 500 2>&1 | values status) == unreachable ]]
    [[ $(wheelsolve -q "${VIPER[@]}" --sinkage 0.3 --slip 0 | values status) == buried ]]
}

@test "edge states give finite forces" {
    wheelsolve "${VIPER[@]}" --load 0,1e-3,182 --slip -1,0,1 --slip-angle -90,0,90 \
        --friction 0,38 --rut-depth 0,0.05 |
        every_row 't("status") == "ok" && n("sinkage_m") >= 0 && abs(n("pull_N")) < 1e3 &&
            abs(n("side_N")) < 1e4 && n("side_N") * n("slip_angle_deg") <= 0'
}

@test "efficiency is pull times speed over power, and empty when braking" {
    wheelsolve "${VIPER[@]}" --load 182 --slip 0.2 |
        every_row 'abs(n("efficiency") - n("pull_N") * 0.8 * 0.275 / n("torque_Nm")) < 1e-8'
    wheelsolve "${VIPER[@]}" --load 182 --slip -0.2 | every_row 't("efficiency") == ""'
}

@test "a laboratory's slip is converted, both ways" {
    pull() { wheelsolve "${VIPER[@]}" --load 182 "$@" | values pull_N; }
    near "$(pull --slip 0.12 --slip-definition rim)" "$(pull --slip 0.2)" 1e-6
    near "$(pull --slip 3 --slip-definition tips-excess)" "$(pull --slip 0.75)" 1e-6
    near "$(pull --slip -0.5 --slip-definition rim-excess)" "$(pull --slip -0.45)" 1e-6
    wheelsolve "${VIPER[@]}" --load 182 --pull "$(pull --slip 0.2)" --slip-definition rim |
        every_row 'abs(n("slip") - 0.12) < 1e-7'
}

@test "a laboratory's results become measurements, with a notice" {
    printf 'load_N,slip,pull_N,sinkage_mm\n182,0.2,50,20\n' >lab.csv
    run --separate-stderr wheelsolve "${VIPER[@]}" lab.csv
    [[ $stderr == *'pull_N is taken as measured_pull_N'* ]]
    every_row 'n("measured_pull_N") == 50 && n("measured_sinkage_m") == 0.02 &&
        abs(n("pull_N") - 56.77) < 0.01' <<<"$output"
    wheelsolve -q - <<<"$output" | every_row 'n("measured_pull_N") == 50 &&
        n("earlier_pull_N") == n("pull_N")'
}

@test "any thread count gives the same bytes" {
    sweep=(--soil 'GRC-1,lunar' --wheel viper --load 50:250:10 --slip -1:1:0.01)
    for format in csv h5; do
        wheelsolve "${sweep[@]}" --threads 1 -o "one.$format"
        wheelsolve "${sweep[@]}" --threads 5 --format "$format" | cmp - "one.$format"
    done
}

@test "bad input gets one line, and no file" {
    refuses 1 "unknown soil 'cheese'" wheelsolve --soil cheese --wheel viper --load 1 --slip 0
    refuses 2 '--radius: -0.25 is out of range' wheelsolve "${VIPER[@]}" --radius -0.25 </dev/null
    refuses 2 "--load: 'heavy' is not a number" wheelsolve "${VIPER[@]}" --load heavy --slip 0
    refuses 2 '--slip is missing' wheelsolve "${VIPER[@]}" --load 1 </dev/null
    refuses 2 'per cent' wheelsolve "${VIPER[@]}" --load 1 --slip 20
    refuses 2 'not both' wheelsolve "${VIPER[@]}" --load 1 --sinkage 0.01 --slip 0
    refuses 1 'must be positive' wheelsolve --soil KLS-1 --radius 1 --width 0.01 --load 1 --slip 0
    printf 'slip\n0.1\n' >no-load.csv
    refuses 1 'no-load.csv: has no column load_N' wheelsolve "${VIPER[@]}" no-load.csv -o out.csv
    printf 'load_N,slip\n100,0.1\n100,much\n' >word.csv
    refuses 1 "word.csv:3: slip: 'much' is not a number" wheelsolve "${VIPER[@]}" word.csv -o out.csv
    soilinfo -o soils.h5
    head -c 3000 soils.h5 >cut.h5
    refuses 1 'stdin: the HDF5 data is cut off' wheelsolve --wheel viper -o out.csv <cut.h5
    [[ ! -e out.csv ]]
}

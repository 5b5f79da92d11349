#!/usr/bin/env bats
# An outside check of the dynamics, and of the URDF that cadgen writes.

load ../helpers

setup_file() {
    BUILD=$ROOT/build
    # shellcheck source=tests/interop/mujoco.bash
    source "$ROOT/tests/interop/mujoco.bash"
    install_mujoco
    build_on_mujoco "$BATS_FILE_TMPDIR/mujoco_terms" "$ROOT/tests/interop/mujoco_terms.c"
}

@test "MuJoCo's mass matrix and bias forces match ours to 1e-9 at random states" {
    for vehicle in viper mgru3 rocker-bogie skid-steer; do
        cadgen "$vehicle" -o "$vehicle.urdf"
        "$BATS_FILE_TMPDIR/mujoco_terms" "$vehicle" "$vehicle.urdf" | tee /dev/stderr |
            every_row 'n("matrix_error") <= 1e-9 && n("matrix_size") > 30 &&
                       n("bias_error") <= 1e-9 && n("bias_size") > 30'
    done
}

@test "that check sees a gram's difference" {
    cadgen skid-steer --set wheel.mass_kg=3.001 -o other.urdf
    "$BATS_FILE_TMPDIR/mujoco_terms" skid-steer other.urdf |
        every_row 'n("matrix_error") > 1e-3 && n("bias_error") > 1e-3'
}

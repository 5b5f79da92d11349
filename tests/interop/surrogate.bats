#!/usr/bin/env bats
# The exports in ONNX Runtime and PyTorch, from conda-forge. ../surrotrain.bats has the C header.

load ../helpers

PYTHON=$ROOT/build/interop/surrogate/bin/python
MODELS=(default vehicle soils table)

setup_file() {
    "$PYTHON" -c 'import onnx, onnxruntime, torch' 2>/dev/null ||
        micromamba create -q -y -p "${PYTHON%/bin/python}" --override-channels -c conda-forge \
            python=3.12 numpy onnx onnxruntime pytorch-cpu
    cd "$BATS_FILE_TMPDIR" || return
    surrotrain -q -o default.h5
    surrotrain -q --for-vehicle -o vehicle.h5
    surrotrain -q --friction 30:42 --kphi 2e5:2e6 --n0 0.7:1.1 --radius 0.15:0.4 --points 2000 \
        --iterations 4 --neurons 13 --blocks 0 -o soils.h5
    wheelsolve --soil GRC-1 --wheel viper --slip 0:0.8:0.05 --sinkage 0.005:0.05:0.005 |
        surrotrain -q -o table.h5
    for model in "${MODELS[@]}"; do
        surrotrain --model "$model.h5" --errors -o "$model.csv"
    done
}

# agrees EXPORT MODEL
agrees() {
    "$PYTHON" "$BATS_TEST_DIRNAME/surrogate.py" "$1" "$BATS_FILE_TMPDIR/$2.csv" >differences.csv
    echo "# $2: $(values difference_per_range <differences.csv | sort -g | tail -n 1)" >&3
    every_row 'n("difference_per_range") <= 1e-5' <differences.csv
}

@test "ONNX Runtime gives our answers to 1e-5 of the range, in batches of any size" {
    for model in "${MODELS[@]}"; do
        surrotrain --model "$BATS_FILE_TMPDIR/$model.h5" -o model.onnx
        agrees model.onnx "$model"
    done
}

@test "so does PyTorch, and its gradients match finite differences" {
    for model in "${MODELS[@]}"; do
        surrotrain --model "$BATS_FILE_TMPDIR/$model.h5" -o model.json
        "$PYTHON" "$ROOT/examples/torchscript.py" model.json model.pt
        agrees model.pt "$model"
    done
}

@test "the script refuses other JSON in one line" {
    echo '{"kind": "run"}' >run.json
    refuses 1 'not a surrogate' "$PYTHON" "$ROOT/examples/torchscript.py" run.json model.pt
    [[ ! -e model.pt ]]
}

@test "a soil's name stays text in ONNX's metadata" {
    name='é */ \ ??/ <b> %s'
    soilinfo GRC-1 | NAME=$name awk '{ sub(/^GRC-1/, ""); print (NR > 1 ? ENVIRON["NAME"] : "") $0 }' |
        surrotrain -q --soil - --neurons 4 --iterations 1 -o model.onnx
    "$PYTHON" -c 'import onnx, sys
assert {p.key: p.value for p in onnx.load("model.onnx").metadata_props}["soil"] == sys.argv[1]' "$name"
}

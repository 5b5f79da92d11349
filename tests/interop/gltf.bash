# shellcheck shell=bash
# The Khronos validator, from NODE_PATH.

# With no error and no warning.
validate() {
    node -e 'require("gltf-validator").validateBytes(require("fs").readFileSync(process.argv[1]))
        .then(({issues}) => {
            console.log(issues.messages.slice(0, 5));
            process.exitCode = issues.numErrors + issues.numWarnings ? 1 : 0;
        })' "$1"
}

# What the manual's commands run under.
# shellcheck shell=bash
set -euo pipefail

ctest() {
    command ctest "$@" --show-only | grep '^Total Tests: [1-9]' || { echo "ctest finds no such test" && false; }
}

# Without Open MPI, the command runs alone.
mpirun() {
    if [[ -e $BUILD_FOLDER/libtautwave-mpi.so && $(command mpirun --version 2>&1) == *'Open MPI'* ]]; then
        command mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader \
            --mca oob_tcp_if_include lo "$@"
    else
        "${@:3}"
    fi
}

# The real file for pkg-config, pointed at the build in place of an installed copy.
pkg-config() {
    PKG_CONFIG_PATH=$BUILD_FOLDER/packaging command pkg-config --define-variable=libdir="$BUILD_FOLDER" \
        --define-variable=includedir=engine/include "$@"
}

# Its seconds are cut short. `crowd` must come to its result, but may lack a GPU or miss a deadline.
build/plugin_bench() {
    local bench=$BUILD_FOLDER/plugin_bench arguments=("$@")
    [[ -x $bench ]] || return 0  # This build has no plugins.
    (($# < 5)) || arguments[4]=0.05
    CUDA_VISIBLE_DEVICES='' "$bench" "${arguments[@]}" | tee bench.txt || grep -q 'came and went' bench.txt
}

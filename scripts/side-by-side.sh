#!/usr/bin/env bash
# Runs hindsolve beside peers that you have built, and prints each ratio with its target.
set -euo pipefail

usage() {
    cat >&2 <<END
usage: $0 OPTION PATH [OPTION PATH...]

  --connect-baseline  an in-memory Connect solver, run as PROGRAM WIDTH HEIGHT wdl THREADS
  --boeck             solve.out of markus7800/Connect4-Strong-Solver, built with IN_OP_GC=1 IN_OP_GC_EXCL=1
  --chomp-baseline    a one-thread Chomp sieve, run as PROGRAM ROWS COLUMNS
  --chomp-sieve       chomp_three_openings_fast of DomTheDeveloper/formal-conjectures
  --syzygy            rtbgen of syzygy1/tb
  --openspiel         a Python that has the open_spiel package

The status is 1 if a target is missed. Run nothing else meanwhile.
END
    exit 2
}

# Each entry is a benchmark under benches/, then the names of the cases to run.
declare -a comparisons=()
[ $# -gt 0 ] || usage
while [ $# -gt 0 ]; do
    case $1 in
        --connect-baseline) variable=HINDSOLVE_CONNECT_BASELINE comparison="connect baseline" ;;
        --boeck) variable=HINDSOLVE_BOECK comparison="connect boeck" ;;
        --chomp-baseline) variable=HINDSOLVE_CHOMP_BASELINE comparison="chomp 18x18|10x42|12x30|8x60|4x1000" ;;
        --chomp-sieve) variable=HINDSOLVE_CHOMP_PUBLIC_SIEVE comparison="chomp 3x5000" ;;
        --syzygy) variable=HINDSOLVE_SYZYGY comparison="chess syzygy" ;;
        --openspiel) variable=HINDSOLVE_OPENSPIEL_PYTHON comparison="tree openspiel" ;;
        *) usage ;;
    esac
    [ $# -ge 2 ] || usage
    if [ ! -f "$2" ] || [ ! -x "$2" ]; then
        echo "$1: $2 is not a program" >&2
        exit 2
    fi
    # Links are not followed: a virtual environment's Python is one.
    export "$variable=$(cd "$(dirname "$2")" && pwd)/$(basename "$2")"
    comparisons+=("$comparison")
    shift 2
done

cd "$(dirname "$0")/.."
declare -i status=0
for comparison in "${comparisons[@]}"; do
    cargo bench --quiet --bench "${comparison% *}" -- "${comparison#* }" || status=1
done
exit "$status"

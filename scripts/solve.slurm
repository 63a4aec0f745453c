#!/usr/bin/env bash
# Solves one game on a Slurm cluster, with one rank on each node:
#
#   sbatch scripts/solve.slurm connect:8x6 /shared/connect-8x6.hs [more options of solve]
#
# Submit it again, with any number of nodes, to resume. HINDSOLVE names a program built with `--features mpi`.
#SBATCH --job-name=hindsolve
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem=64G
#SBATCH --time=08:00:00
#SBATCH --signal=TERM@120
#SBATCH --output=hindsolve-%j.log
set -euo pipefail

if [ $# -lt 2 ]; then
    echo "usage: sbatch $0 GAME SHARED_DIR [OPTION...]" >&2
    exit 2
fi

# --signal above stops the solve cleanly two minutes before the job's time is up.
# Where MPI is not Slurm's default, set SLURM_MPI_TYPE, such as to pmix.
exec srun --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    "${HINDSOLVE:-hindsolve}" solve "$1" --cluster -o "$2" "${@:3}"

"""Dense Cholesky: one matrix against dpotrf, and batches against loops and MKL's compact form."""

from pathlib import Path

from .results import Results
from .runner import THREAD_COUNTS, Runner
from .tables import largest, race_tables

DEFAULT_INPUTS = [
    *(f"dense:{n}" for n in (4, 6, 8, 12, 16, 23, 32, 47, 64, 100, 128, 190, 256)),
    *(f"dense:{n}" for n in (512, 1000, 2000, 4000)),
    *(f"batch:{n}" for n in (3, 4, 6, 8, 12, 16, 24, 32)),
]

PHASES = {
    "small": "One matrix, n up to 256",
    "large": "One matrix, n over 256",
    "batch": "10,000 matrices",
    "batch, compact": "10,000 matrices, against the compact form without its conversions",
}
PEERS = ["dense_openblas", "dense_mkl"]
BATCH_PEERS = [*PEERS, "dense_compact", "dense_eigen"]


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    peers = BATCH_PEERS if snapshot.name.startswith("batch:") else PEERS
    programs = ["dense_symplan", *(peers if runner.with_peers else [])]
    for threads in THREAD_COUNTS * rounds:
        for program in programs:
            runner.run(program, snapshot, threads, [])


def report(results: Results) -> str:
    return "\n\n".join([race_tables(results, PHASES), largest(results, "relative error")])

"""Batches of 1024 sparse systems with one pattern, against loops of QDLDL on the same threads."""

from pathlib import Path

from .results import Results
from .runner import THREAD_COUNTS, Runner
from .tables import largest, race_tables

DEFAULT_INPUTS = ["grid2d:6", "grid2d:15", "grid2d:30", "grid3d:6", "solid:3"]

PHASES = {
    "refactor and solve": "Refactor and solve 1024 systems",
    "refactor, then solve": "Refactor 1024 systems, keep the factors, then solve",
    "pivoting, refactor and solve": "The default LdltBatch, against a loop of one Ldlt",
    "pivoting, refactor, then solve": "The same, keeping the factors, against a loop of 1024",
}
PEERS = ["batch_qdldl_packaged", "batch_qdldl_native"]


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    programs = ["batch_symplan", *(PEERS if runner.with_peers else [])]
    for threads in THREAD_COUNTS * rounds:
        for program in programs:
            runner.run(program, snapshot, threads, [])


def report(results: Results) -> str:
    return "\n\n".join([race_tables(results, PHASES), largest(results, "backward error")])

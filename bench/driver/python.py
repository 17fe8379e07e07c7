"""The Python package against scikit-sparse and SciPy, and the cost of a call."""

from pathlib import Path

from .results import OURS, Results
from .runner import THREAD_COUNTS, Runner
from .tables import duration, largest, race_tables, table

DEFAULT_INPUTS = ["grid2d:30", "grid2d:200", "grid3d:20", "solid:10"]

PEERS = ["python_sksparse_openblas", "python_sksparse_mkl", "python_splu"]
PHASES = {
    "refactor and solve": "Refactor and solve, against scikit-sparse",
    "first solve": "First solve, against splu",
    "solve a file": "The whole `symplan solve`, against mmread and either in a running Python",
}


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    options = ["--exhaustive"] if runner.exhaustive else []
    for threads in THREAD_COUNTS * rounds:
        runner.run("python_symplan", snapshot, threads, [])
        for peer in PEERS if runner.with_peers else []:
            # SuperLU is serial, and asks the BLAS for no more than products with vectors.
            if peer != "python_splu" or threads == 1 or runner.exhaustive:
                runner.run(peer, snapshot, threads, options)


def call_table(results: Results) -> str:
    calls: dict[str, float] = {}
    for key, seconds in results.items():
        if key.contender == OURS and key.quantity.startswith("call "):
            name = key.quantity.removeprefix("call ")
            calls[name] = min(seconds, calls.get(name, seconds))
    rows = [[f"`{name}`", duration(seconds)] for name, seconds in calls.items()]
    return table(["Call", "Time"], "lr", rows)


def report(results: Results) -> str:
    checked = "refactor and solve", "first solve"
    errors = [largest(results, f"backward error of {phase}") for phase in checked]
    calls = ["### Whole calls on 2 unknowns", call_table(results)]
    return "\n\n".join([race_tables(results, PHASES), *calls, *errors])

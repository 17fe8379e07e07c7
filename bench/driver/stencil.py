"""Jacobi steps on a grid: ours against the plain loop, which must give the same bits."""

from pathlib import Path

from .results import OURS, Key, Results, our_inputs
from .runner import THREAD_COUNTS, Runner
from .tables import race_tables

CACHED = ["grid:1024"]
LARGE = ["grid:4096", "grid:8192"]
OTHERS = [
    *(f"grid:{size}" for size in ["8", "16", "33", "64", "255", "10x5000", "5000x10", "1531x701"]),
    *(f"grid:{size}" for size in ["12x12x12", "47x47x47", "100x100x100", "256x256x256:steps=32"]),
    *(f"grid:{size}:source" for size in ["64", "1024", "64x64x64"]),
    *(f"grid:{size}:float" for size in ["64", "2000", "100x100x100"]),
    *(f"grid:2000:steps={steps}" for steps in [1, 4, 16]),
]
DEFAULT_INPUTS = CACHED + LARGE + OTHERS


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    programs = ["stencil_symplan", "stencil_plain"] if runner.with_peers else ["stencil_symplan"]
    checksums: set[float] = set()
    for threads in THREAD_COUNTS * rounds:
        for program in programs:
            rows = runner.run(program, snapshot, threads, [])
            checksums |= {value for key, value in rows.items() if key.quantity == "checksum"}
    if len(checksums) > 1:
        runner.failures.append(f"{OURS} and the plain loop give different bits on {snapshot}")


def group_of(name: str) -> str:
    if name in CACHED:
        return "N = 1024"
    return "N = 4096 to 8192" if name in LARGE else "Other grids"


def report(results: Results) -> str:
    grouped: Results = {
        Key(key.input, key.contender, key.threads, group_of(key.input)): seconds
        for key, seconds in results.items()
        if key.quantity == "steps"
    }
    return race_tables(grouped, {group: group for group in map(group_of, our_inputs(results))})

"""Rank-1 and rank-8 updates and downdates of a sparse factor, against cholmod_updown."""

from pathlib import Path

from .results import OURS, Results
from .runner import THREAD_COUNTS, Runner
from .tables import largest, race_tables

DEFAULT_INPUTS = ["grid2d:30", "grid2d:300", "grid3d:30", "solid:16"]

PHASES = {
    f"rank-{rank} {change}": f"Rank-{rank} {change}"
    for rank in (1, 8)
    for change in ("update", "downdate")
}


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    for _ in range(rounds):
        for threads in THREAD_COUNTS:
            runner.run("updates_symplan", snapshot, threads, [])
        if runner.with_peers:
            runner.run("updates_cholmod", snapshot, 1, [])


def report(results: Results) -> str:
    on_metis = {
        key._replace(contender=key.contender.replace(f"{OURS} METIS", OURS)): value
        for key, value in results.items()
        if key.contender != OURS
    }
    parts = [
        race_tables(results, PHASES),
        "## With Ordering::metis",
        race_tables(on_metis, PHASES),
        largest(results, "backward error"),
    ]
    return "\n\n".join(parts)

"""The time of conjugate gradients with IC(0): ours against the peers', and ours inside Eigen's."""

from collections.abc import Iterator
from pathlib import Path

from .results import Results, our_inputs
from .runner import THREAD_COUNTS, Runner
from .tables import duration, largest, race_tables, table

DEFAULT_INPUTS = ["grid2d:300", "grid3d:50", "solid:16"]

PHASES = {
    "solve": "IC(0)-CG, set-up included",
    "iteration in Eigen": "One iteration of Eigen's CG",
}
# Who gets the threads when our IC(0) runs inside Eigen's CG. The fastest counts.
THREAD_SHARING = ["both", "product", "factor"]
PETSC_SETTINGS = ["aij", "aij RCM", "sbaij", "sbaij blocks"]


def trials(with_peers: bool) -> Iterator[tuple[str, int, list[str]]]:
    """Each is a program, its threads and its options."""

    def each(program: str, threads: int, settings: list[str]) -> list[tuple[str, int, list[str]]]:
        return [(program, threads, [f"--setting={setting}"]) for setting in settings]

    for threads in THREAD_COUNTS:
        yield "iterative_symplan", threads, []
        sharing = THREAD_SHARING if threads > 1 else ["both"]
        yield from each("iterative_symplan_in_eigen", threads, sharing)
        if with_peers:
            yield from each("iterative_eigen", threads, ["natural", "AMD"])
    if with_peers:
        yield from each("iterative_petsc", 1, PETSC_SETTINGS)


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    for program, threads, options in list(trials(runner.with_peers)) * rounds:
        runner.run(program, snapshot, threads, options)


def contender_table(results: Results) -> str:
    """Preconditioners differ in strength, so a time means more beside its iterations."""
    rows: list[list[str]] = []
    names = our_inputs(results)
    for key, iterations in sorted(results.items()):
        if key.quantity == "iterations" and key.input in names:
            times = [duration(results[key._replace(quantity=part)]) for part in ("set-up", "solve")]
            rows.append([key.input, key.contender, str(key.threads), f"{iterations:.0f}", *times])
    return table(["Input", "Contender", "Threads", "Iterations", "Set-up", "Total"], "llrrrr", rows)


def report(results: Results) -> str:
    return "\n\n".join(
        [
            race_tables(results, PHASES),
            "### Every contender",
            contender_table(results),
            largest(results, "relative residual"),
        ]
    )

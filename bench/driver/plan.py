"""What each input's plan predicts: its size, its work, and how many threads it can keep busy."""

from collections.abc import Callable
from pathlib import Path

from .results import OURS, Key, Results, our_inputs
from .runner import ALL_THREADS, Runner
from .tables import mebibytes, table

DEFAULT_INPUTS = ["grid2d:30", "grid2d:300", "grid3d:30", "solid:16"]

COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "rows": ("Rows", "{:,.0f}".format),
    "factor entries": ("nnz(L)", "{:,.0f}".format),
    "flops": ("Flops", "{:.2e}".format),
    "bytes": ("Memory", mebibytes),
    "factor parallelism": ("Factor parallelism", "{:.1f}".format),
    "solve parallelism": ("Solve parallelism", "{:.1f}".format),
}


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    """A plan is the same every time, so one round is enough."""
    runner.run("plan_symplan", snapshot, ALL_THREADS, ["--setting=automatic"])


def report(results: Results) -> str:
    on_any_threads = {key._replace(threads=1): value for key, value in results.items()}

    def cells(name: str) -> list[str]:
        return [
            show(on_any_threads[Key(name, OURS, 1, quantity)])
            for quantity, (_, show) in COLUMNS.items()
        ]

    header = ["Input", *(title for title, _ in COLUMNS.values())]
    rows = [[name, *cells(name)] for name in our_inputs(results)]
    return table(header, "l" + "r" * len(COLUMNS), rows)

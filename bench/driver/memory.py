"""The peak memory of a whole solve, against supernodal CHOLMOD's on the same ordering."""

from pathlib import Path

from .results import OURS, Key, Results, our_inputs, our_thread_counts
from .runner import THREAD_COUNTS, Runner
from .tables import mebibytes, table

DEFAULT_INPUTS = ["grid2d:30", "grid2d:300", "grid3d:30", "solid:16"]

# Below this, the peak is mostly the program and its libraries.
LARGE_FACTOR_ENTRIES = 1_000_000


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    options = [f"--permutation={snapshot.with_suffix('.permutation')}"]
    for threads in THREAD_COUNTS * rounds:
        if not runner.run("memory_symplan", snapshot, threads, options):
            return
        if runner.with_peers:
            runner.run("memory_cholmod", snapshot, threads, options)


def report(results: Results) -> str:
    rows: list[list[str]] = []
    large: list[tuple[float, str]] = []
    for name in our_inputs(results):
        for threads in our_thread_counts(results):
            ours = results.get(Key(name, OURS, threads, "peak bytes"))
            theirs = results.get(Key(name, "CHOLMOD", threads, "peak bytes"))
            if ours is None or theirs is None:
                continue
            entries = results[Key(name, OURS, threads, "factor entries")]
            sizes = [mebibytes(ours), mebibytes(theirs), f"{ours / theirs:.2f}x"]
            rows.append([name, f"{entries:,.0f}", str(threads), *sizes])
            if entries > LARGE_FACTOR_ENTRIES:
                large.append((ours / theirs, name))

    text = table(["Input", "nnz(L)", "Threads", OURS, "CHOLMOD", "Ratio"], "lrrrrr", rows)
    if large:
        ratio, name = max(large)
        text += f"\n\nThe worst ratio with nnz(L) over {LARGE_FACTOR_ENTRIES:,}: "
        text += f"{ratio:.2f}x, on {name}."
    return text

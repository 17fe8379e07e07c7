"""Orderings against AMD and METIS, analysis from an earlier plan, and growth with size."""

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from .results import OURS, Key, Results, our_inputs
from .runner import ALL_THREADS, Runner
from .tables import duration, mebibytes, table

DEFAULT_INPUTS = ["grid2d:30", "grid2d:300", "grid3d:30", "solid:16"]

SHAPES = ["path", "star", "arrow", "hub", "grid", "pieces"]
GROWTH = f"{OURS} growth"


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    """An input grid2d:N also runs each shape with as many rows, and with a tenth as many."""
    peers = ["--setting=AMD", "--setting=METIS"] if runner.with_peers else []
    kind, _, side = snapshot.stem.partition(":")
    sizes = [int(side) ** 2 // 10 + 1, int(side) ** 2] if kind == "grid2d" else []
    runner.run("ordering_methods", snapshot, ALL_THREADS, ["--setting=automatic"])
    for _ in range(rounds):
        quick = ["--setting=min-degree", "--setting=dissection"]
        runner.run("ordering_methods", snapshot, ALL_THREADS, [*peers, *quick])
        runner.run("ordering_patch", snapshot, ALL_THREADS, [])
        for word in (f"{shape}:{size}" for shape in SHAPES for size in sizes):
            runner.run("ordering_growth", Path(word), ALL_THREADS, [])


def comparison(results: Results, title: str, ours: str, rivals: Sequence[str]) -> str:
    """Against the least time, and the least flops, of the rivals."""
    rows, speedups, flops = [], [], []
    for name in our_inputs(results):
        if any(Key(name, who, 1, "flops") not in results for who in (ours, *rivals)):
            continue
        our_seconds, our_flops, least_seconds, least_flops = (
            min(results[Key(name, who, 1, quantity)] for who in side)
            for side in ([ours], rivals)
            for quantity in ("seconds", "flops")
        )
        speedups.append(least_seconds / our_seconds)
        flops.append(our_flops / least_flops)
        times = [duration(our_seconds), duration(least_seconds)]
        rows.append([name, *times, f"{speedups[-1]:.2f}x", f"{flops[-1]:.2f}"])
    if rows:
        means = [f"**{geometric_mean(speedups):.2f}x**", f"**{geometric_mean(flops):.2f}**"]
        rows.append(["**Geometric mean**", "", "", *means])
    header = ["Input", "Time", "Rival's time", "Speed", "Flops over the rival's"]
    return f"### {title}\n\n{table(header, 'lrrrr', rows)}"


def growth(results: Results) -> str:
    def cells(word: str) -> list[str]:
        seconds, size = (results[Key(word, GROWTH, 1, what)] for what in ("seconds", "bytes"))
        rows = int(word.partition(":")[2])
        each = [f"{1e9 * seconds / rows:.0f}", f"{size / rows:.0f}"]
        return [word, duration(seconds), mebibytes(size), *each]

    words = dict.fromkeys(key.input for key in results if key.contender == GROWTH)
    header = ["Shape and rows", "Analysis", "Peak memory", "ns a row", "Bytes a row"]
    return f"### Growth with size\n\n{table(header, 'lrrrr', map(cells, words))}"


def report(results: Results) -> str:
    on_any_threads = {key._replace(threads=1): value for key, value in results.items()}
    comparisons = [
        ("Minimum degree against AMD", f"{OURS} min-degree", ["AMD"]),
        ("Nested dissection against METIS", f"{OURS} dissection", ["METIS"]),
        ("1000 expected factorizations against AMD and METIS", OURS, ["AMD", "METIS"]),
        ("A changed patch against a fresh dissection", f"{OURS} reused", [f"{OURS} fresh"]),
    ]
    tables = [comparison(on_any_threads, *arguments) for arguments in comparisons]
    return "\n\n".join([*tables, growth(on_any_threads)])

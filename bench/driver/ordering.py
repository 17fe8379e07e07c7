"""Orderings against AMD and METIS, and analysis from an earlier plan."""

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from .results import OURS, Key, Results, our_inputs
from .runner import ALL_THREADS, Runner
from .tables import duration, table

DEFAULT_INPUTS = ["grid2d:30", "grid2d:300", "grid3d:30", "solid:16"]


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    peers = ["--setting=AMD", "--setting=METIS"] if runner.with_peers else []
    runner.run("ordering_methods", snapshot, ALL_THREADS, ["--setting=automatic"])
    for _ in range(rounds):
        quick = ["--setting=min-degree", "--setting=dissection"]
        runner.run("ordering_methods", snapshot, ALL_THREADS, [*peers, *quick])
        runner.run("ordering_patch", snapshot, ALL_THREADS, [])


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


def report(results: Results) -> str:
    on_any_threads = {key._replace(threads=1): value for key, value in results.items()}
    comparisons = [
        ("Minimum degree against AMD", f"{OURS} min-degree", ["AMD"]),
        ("Nested dissection against METIS", f"{OURS} dissection", ["METIS"]),
        ("1000 expected factorizations against AMD and METIS", OURS, ["AMD", "METIS"]),
        ("A changed patch against a fresh dissection", f"{OURS} reused", [f"{OURS} fresh"]),
    ]
    return "\n\n".join(comparison(on_any_threads, *arguments) for arguments in comparisons)

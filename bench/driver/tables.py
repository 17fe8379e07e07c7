"""Markdown tables."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean

from .results import OURS, Key, Results, best_peer, our_inputs, our_thread_counts


def table(header: Sequence[str], alignment: str, rows: Iterable[Sequence[str]]) -> str:
    """`alignment` has an l or an r for each column."""
    rule = ["--:" if side == "r" else "---" for side in alignment]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])


def duration(seconds: float) -> str:
    for unit, scale in ("µs", 1e-6), ("ms", 1e-3):
        if seconds < 999.5 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def mebibytes(size: float) -> str:
    return f"{size / 2**20:,.1f} MiB"


def thread_count(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


def largest(results: Results, quantity: str) -> str:
    """A sentence on the worst of our errors."""
    ours = (OURS, quantity)
    errors = (value for key, value in results.items() if (key.contender, key.quantity) == ours)
    return f"The largest {quantity} of {OURS}: {max(errors, default=0):.1e}."


def race_tables(results: Results, phases: dict[str, str]) -> str:
    """Our times against the best peer's: a summary, then a table for each phase and thread count.

    `phases` gives each phase's title. A ratio is the peer's time over ours.
    """
    summary: list[list[str]] = []
    details: list[str] = []
    for phase, title in phases.items():
        for threads in our_thread_counts(results):
            ratios: dict[str, float] = {}
            rows: list[list[str]] = []
            for name in our_inputs(results):
                ours = results.get(Key(name, OURS, threads, phase))
                peer = best_peer(results, name, threads, phase)
                if ours is None or peer is None:
                    continue
                ratios[name] = results[peer] / ours
                label = peer.contender
                if peer.threads != threads:
                    label += f", {thread_count(peer.threads)}"
                rows.append(
                    [name, duration(ours), label, duration(results[peer]), f"{ratios[name]:.2f}x"]
                )
            if not rows:
                continue
            mean = f"{geometric_mean(ratios.values()):.2f}x"
            worst = min(ratios, key=ratios.__getitem__)
            summary.append(
                [title, str(threads), str(len(rows)), mean, f"{ratios[worst]:.2f}x", worst]
            )
            rows.append(["**Geometric mean**", "", "", "", f"**{mean}**"])
            details.append(f"### {title}, {thread_count(threads)}")
            details.append(table(["Input", OURS, "Best peer", "Its time", "Ratio"], "lrlrr", rows))

    header = ["Phase", "Threads", "Inputs", "Geometric mean", "Worst", "Worst input"]
    return "\n\n".join([table(header, "lrrrrl", summary), *details])

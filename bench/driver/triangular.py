"""The time of triangular solves with dense and sparse b, and of their analysis."""

from collections.abc import Iterator
from pathlib import Path

from .inputs import Input
from .results import OURS, Key, Results, our_inputs, our_thread_counts
from .runner import THREAD_COUNTS, Runner
from .tables import duration, largest, race_tables, table, thread_count

DEFAULT_INPUTS = ["grid2d:100", "grid2d:1000", "grid3d:100"]

SHARES = ["1%", "30%", "99%"]
PHASES = {
    "solve": "Solve, dense b",
    **{f"reach {share}": f"Solve on a ReachPlan, {share}" for share in SHARES},
    **{f"one call {share}": f"One call, {share}" for share in SHARES},
    "analysis": "Analysis",
    "analysis without values": "Analysis without set_values",
}
# For a phase of ours, the other phases of the peers that do the same job.
STAND_INS = {
    **{f"reach {share}": ["solve", f"one call {share}"] for share in SHARES},
    "analysis without values": ["analysis"],
}

# Ends every run, for the figures that belong to no input: subnormal x, and memory's bandwidth.
PROBE = Input("bidiagonal:100000")


def trials(is_probe: bool, with_peers: bool) -> Iterator[tuple[str, int, list[str]]]:
    """Each is a program, its threads and its settings."""

    def choose(*settings: str) -> list[str]:
        return ["subnormal"] if is_probe else list(settings)

    for threads in THREAD_COUNTS:
        yield "triangular_symplan", threads, choose("solve", "analysis", "reach", "one-call")
    if with_peers:
        for threads in THREAD_COUNTS:
            yield "triangular_mkl", threads, choose("solve")
            yield "triangular_stream", threads, ["memory" if is_probe else "working-set"]
        yield "triangular_csparse", 1, choose("solve", "one-call")
        yield "triangular_eigen", 1, choose("solve")


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    field = list(trials(snapshot.stem == PROBE.name, runner.with_peers))
    for program, threads, settings in field * rounds:
        runner.run(program, snapshot, threads, [f"--setting={setting}" for setting in settings])


def with_stand_ins(results: Results) -> Results:
    return results | {
        key._replace(contender=f"{key.contender}, {key.quantity}", quantity=phase): value
        for phase, stand_ins in STAND_INS.items()
        for key, value in results.items()
        if key.quantity in stand_ins and key.contender != OURS
    }


def scaling_table(results: Results) -> str:
    """What all threads gain us, beside what they gain a loop that only reads as many bytes."""
    counts = our_thread_counts(results)

    def times(name: str, contender: str, quantity: str) -> list[float]:
        keys = [Key(name, contender, threads, quantity) for threads in counts]
        return [results[key] for key in keys] if all(key in results for key in keys) else []

    def cells(seconds: list[float], shown: Iterator[str]) -> list[str]:
        return [*shown, f"{seconds[0] / seconds[-1]:.2f}x"] if seconds else [""] * (len(counts) + 1)

    rows: list[list[str]] = []
    for name in our_inputs(results):
        label, stream = (
            ("**Main memory**", "memory") if name == PROBE.name else (name, "working-set")
        )
        solves = times(name, OURS, "solve")
        bytes_read = times(name, f"stream {stream}", "seconds per byte")
        rates = (f"{1e-9 / seconds:.1f} GB/s" for seconds in bytes_read)
        rows.append([label, *cells(solves, map(duration, solves)), *cells(bytes_read, rates)])

    header = ["Input"]
    for title in "Solve", "Ceiling":
        header += [*(f"{title}, {thread_count(threads)}" for threads in counts), "Gain"]
    return table(header, "l" + "r" * (len(header) - 1), rows)


def subnormal_table(results: Results) -> str:
    rows: list[list[str]] = []
    for key, ones in results.items():
        if key.quantity == "b = ones":
            first = results[key._replace(quantity="b = e1")]
            times = [duration(ones), duration(first), f"{first / ones:.2f}x"]
            rows.append([key.contender, str(key.threads), *times])
    return table(["Contender", "Threads", "b = ones", "b = e1", "Slowdown"], "lrrrr", rows)


def report(results: Results) -> str:
    return "\n\n".join(
        [
            race_tables(with_stand_ins(results), PHASES),
            "### Threads and bandwidth",
            scaling_table(results),
            f"### Subnormal x, on {PROBE.name}",
            subnormal_table(results),
            largest(results, "backward error"),
        ]
    )

"""Generated code against QDLDL and against the library's own executor, on one thread."""

from pathlib import Path
from statistics import geometric_mean

from .results import OURS, Key, Results, our_inputs
from .runner import ROOT, Runner
from .tables import duration, largest, table

FILES = [
    ROOT.parent / "shared" / "matrices" / f"{name}.mtx.xz"
    for name in (
        "quasidefinite/kkt_LIPMWALK0",
        "spd/bcsstk04",
        "spd/ba_ladybug49",
        "quasidefinite/kkt_QUADCMPC3",
        "spd/1138_bus",
        "quasidefinite/kkt_CVXQP3_M",
    )
]
GRIDS = [f"grid2d:{side}" for side in (10, 20, 30, 40, 50, 320)]
DEFAULT_INPUTS = [str(path) for path in FILES if path.exists()] + GRIDS

PHASES = "refactor", "solve"
RIVALS = "codegen_qdldl_native", "codegen_qdldl_packaged", "codegen_library"
# A rival, and the most rows of the inputs that a mean against it covers.
MEANS = ("QDLDL", 3000), ("library", 3000), ("library", 200)


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    for _ in range(rounds):
        if not runner.run("codegen_symplan", snapshot, 1, []):
            return
        for program in RIVALS if runner.with_peers else ():
            runner.run(program, snapshot, 1, [])


def best_time(results: Results, name: str, rival: str, phase: str) -> float | None:
    """The least among the rival's builds."""
    times = (
        value
        for key, value in results.items()
        if (key.input, key.quantity) == (name, phase) and key.contender.startswith(rival)
    )
    return min(times, default=None)


def ours(results: Results, name: str, quantity: str) -> float:
    return results[Key(name, OURS, 1, quantity)]


def summary(results: Results) -> str:
    rows = []
    for rival, most_rows in MEANS:
        for phase in PHASES:
            ratios = {
                name: theirs / ours(results, name, phase)
                for name in our_inputs(results)
                if ours(results, name, "rows") <= most_rows
                and (theirs := best_time(results, name, rival, phase))
            }
            if ratios:
                worst = min(ratios, key=ratios.__getitem__)
                figures = [f"{geometric_mean(ratios.values()):.2f}x", f"{ratios[worst]:.2f}x"]
                rows.append([rival, str(most_rows), phase, str(len(ratios)), *figures, worst])
    header = ["Against", "Most rows", "Phase", "Inputs", "Geometric mean", "Worst", "Worst input"]
    return table(header, "lrlrrrl", rows)


def details(results: Results, name: str) -> list[str]:
    mark = " †" if ours(results, name, "indefinite") else ""
    cells = [name + mark, f"{ours(results, name, 'rows'):,.0f}"]
    for phase in PHASES:
        time = ours(results, name, phase)
        cells.append(duration(time))
        for rival in "QDLDL", "library":
            theirs = best_time(results, name, rival, phase)
            cells.append(f"{duration(theirs)} ({theirs / time:.2f}x)" if theirs else "")
    source = f"{ours(results, name, 'source bytes') / 1000:,.0f} kB"
    return [*cells, source, f"{ours(results, name, 'compile'):.1f} s"]


def report(results: Results) -> str:
    header = ["Input", "Rows"]
    for phase in PHASES:
        header += [f"Generated {phase}", "QDLDL", "Library"]
    rows = [details(results, name) for name in our_inputs(results)]
    return "\n\n".join(
        [
            summary(results),
            table([*header, "Source", "Compile"], "l" + "r" * 9, rows),
            "† L D Lᵀ. The library's time is Cholesky's, on a definite matrix of the same pattern.",
            largest(results, "backward error"),
        ]
    )

"""How the time and the memory of each operation grow when its input is ten times as large."""

from pathlib import Path

from .results import OURS, Key, Results, our_inputs
from .runner import Runner
from .tables import duration, mebibytes, table

DEFAULT_INPUTS = [f"{shape}:20000" for shape in ("grid", "band", "star", "arrow", "hubs", "pieces")]

ON_EVERY_SHAPE = [
    *("file", "analysis", "dissection", "min-fill", "changed-pattern"),
    *("cholesky", "mixed", "quasi-definite", "shifted", "saddle-point"),
    *("solves", "toolkit", "update", "inverse", "schur", "least-squares"),
    *("batch", "generated-code", "triangle", "cg", "gmres", "jacobi", "rotations"),
]
ON_ONE_SHAPE = {"band": ["qr"], "grid": ["stencil", "dense"]}


def operations(word: str) -> list[str]:
    return ON_EVERY_SHAPE + ON_ONE_SHAPE.get(word.partition(":")[0], [])


def tenfold(word: str) -> str:
    return f"{word}0"


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    # Rounds follow one another, for a virtual machine is slow to give back memory that lay idle.
    for operation in operations(snapshot.name):
        for word in [snapshot.name, tenfold(snapshot.name)] * rounds:
            runner.run("growth_symplan", Path(word), 1, [f"--setting={operation}"])


def report(results: Results) -> str:
    rows: list[list[str]] = []
    excesses: dict[str, list[tuple[float, str]]] = {"time": [], "memory": []}
    for word in our_inputs(results):
        for operation in operations(word):
            quantities = [f"{operation} {what}" for what in ("seconds", "work", "bytes", "entries")]
            small, large = (
                [results.get(Key(name, OURS, 1, quantity), 0) for quantity in quantities]
                for name in (word, tenfold(word))
            )
            if not all(small + large):
                continue
            time, work, memory, entries = (b / a for a, b in zip(small, large, strict=True))
            excesses["time"].append((time / work, f"{operation} on {word}"))
            excesses["memory"].append((memory / entries, f"{operation} on {word}"))
            times = [duration(large[0]), f"{time:.1f}x", f"{work:.1f}x"]
            sizes = [mebibytes(large[2]), f"{memory:.1f}x", f"{entries:.1f}x"]
            rows.append([tenfold(word), operation, *times, *sizes])

    header = ["Input", "Operation", "Time", "Grew", "Its work", "Peak", "Grew", "Its entries"]
    worst = [
        "The {} grew at most {:.2f} times as much as the job, for {}.".format(what, *max(each))
        for what, each in excesses.items()
        if each
    ]
    return "\n\n".join([table(header, "llrrrrrr", rows), *worst])

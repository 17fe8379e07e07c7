"""Races symplan against its peers and prints Markdown tables."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from typing import Protocol

from . import (
    batch,
    cholesky,
    codegen,
    cuda,
    dense,
    growth,
    indefinite,
    inputs,
    interfaces,
    inverse,
    iterative,
    kkt,
    memory,
    mixed,
    ordering,
    petsc,
    plan,
    python,
    rate,
    read,
    results,
    rotations,
    snapshots,
    stencil,
    triangular,
    updates,
)
from .results import OURS, Results
from .runner import BUILD, Runner, build


class Suite(Protocol):
    DEFAULT_INPUTS: list[str]

    def measure(self, runner: Runner, snapshot: Path, rounds: int) -> None: ...
    def report(self, results: Results) -> str: ...


MATRIX_SUITES: dict[str, Suite] = {
    "cholesky": cholesky,
    "triangular": triangular,
    "iterative": iterative,
    "updates": updates,
    "codegen": codegen,
    "ordering": ordering,
    "memory": memory,
    "plan": plan,
    "rate": rate,
    "kkt": kkt,
    "indefinite": indefinite,
    "inverse": inverse,
    "mixed": mixed,
    "batch": batch,
    "interfaces": interfaces,
    "python": python,
    "petsc": petsc,
}
# Their inputs are words, such as dense:64, from which each contender makes its own data.
SIZE_SUITES: dict[str, Suite] = {
    "dense": dense,
    "rotations": rotations,
    "stencil": stencil,
    "cuda": cuda,
    "read": read,
    "growth": growth,
}
SUITES = MATRIX_SUITES | SIZE_SUITES


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        usage=f"%(prog)s [{'|'.join(SUITES)}] [input ...] [option ...]",
        description=__doc__,
    )
    add = parser.add_argument
    add("input", nargs="*", help="a Matrix Market file, a folder, grid2d:N, grid3d:N or solid:N")
    add("--rounds", type=int, default=1, metavar="N", help="run everyone N times; keep the minimum")
    add("--seconds", type=float, metavar="S", help="repeat each phase for S seconds in a round")
    add("--exhaustive", action="store_true", help="time even the peers that cannot win")
    add(
        "--factors",
        action=argparse.BooleanOptionalAction,
        help="triangular: also solve with Cholesky factors; by default, with those of files",
    )
    add("--against", type=Path, metavar="TSV", help="run only symplan; take the peers from TSV")
    add("--report", type=Path, metavar="TSV", help="run nothing; print the tables of TSV")
    add("--output", type=Path, metavar="TSV", help="where to save the rows")

    arguments = parser.parse_intermixed_args()
    names_suite = arguments.input and arguments.input[0] in SUITES
    arguments.suite = arguments.input.pop(0) if names_suite else "cholesky"
    return arguments


def choose_inputs(arguments: argparse.Namespace) -> list[inputs.Input]:
    matrices = inputs.expand(arguments.input or SUITES[arguments.suite].DEFAULT_INPUTS)
    if arguments.suite != "triangular":
        return matrices
    return [*matrices, *inputs.factors(matrices, arguments.factors), triangular.PROBE]


def measure(arguments: argparse.Namespace) -> Runner:
    matrices = choose_inputs(arguments)
    is_sized = arguments.suite in SIZE_SUITES
    build(arguments.suite)
    stamp = time.strftime("%Y%m%d-%H%M%S")
    path = arguments.output or BUILD / "results" / f"{arguments.suite}-{stamp}.tsv"
    path.parent.mkdir(parents=True, exist_ok=True)

    with path.open("w") as log:
        runner = Runner(log, arguments.seconds, not arguments.against, arguments.exhaustive)
        for number, matrix in enumerate(matrices, start=1):
            print(f"[{number}/{len(matrices)}] {matrix.name}", file=sys.stderr)
            try:
                snapshot = Path(matrix.source) if is_sized else snapshots.of(matrix)
            except subprocess.CalledProcessError:
                runner.failures.append(f"loading {matrix.name} from {matrix.source}")
                continue
            if snapshot:
                SUITES[arguments.suite].measure(runner, snapshot, arguments.rounds)
    print(f"The rows are in {path}", file=sys.stderr)
    return runner


def main() -> int:
    arguments = parse_arguments()
    saved = results.read(arguments.against) if arguments.against else {}
    rows = {key: value for key, value in saved.items() if key.contender != OURS}

    failures: list[str] = []
    if arguments.report:
        rows |= results.read(arguments.report)
    else:
        runner = measure(arguments)
        rows |= runner.results
        failures = runner.failures

    if results.our_inputs(rows):
        print(SUITES[arguments.suite].report(rows))
    # Beside the tables, because a missing peer may have been the best one.
    for failure in failures:
        print(f"\n**Failed:** {failure}")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench/run: {error}")

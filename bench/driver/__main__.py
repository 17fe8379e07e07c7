"""Races symplan against its peers and prints Markdown tables."""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from typing import Protocol

from . import cholesky, inputs, memory, plan, results
from .results import OURS, Results
from .runner import BUILD, Runner


class Suite(Protocol):
    def measure(self, runner: Runner, snapshot: Path, rounds: int) -> None: ...
    def report(self, results: Results) -> str: ...


SUITES: dict[str, Suite] = {"cholesky": cholesky, "memory": memory, "plan": plan}
DEFAULT_INPUTS = ["grid2d:30", "grid2d:300", "grid3d:30", "solid:16"]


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
    add("--against", type=Path, metavar="TSV", help="run only symplan; take the peers from TSV")
    add("--report", type=Path, metavar="TSV", help="run nothing; print the tables of TSV")
    add("--output", type=Path, metavar="TSV", help="where to save the rows")

    arguments = parser.parse_intermixed_args()
    names_suite = arguments.input and arguments.input[0] in SUITES
    arguments.suite = arguments.input.pop(0) if names_suite else "cholesky"
    return arguments


def measure(arguments: argparse.Namespace) -> Runner:
    sources = inputs.expand(arguments.input or DEFAULT_INPUTS)
    stamp = time.strftime("%Y%m%d-%H%M%S")
    path = arguments.output or BUILD / "results" / f"{arguments.suite}-{stamp}.tsv"
    path.parent.mkdir(parents=True, exist_ok=True)

    with path.open("w") as log:
        runner = Runner(log, arguments.seconds, not arguments.against, arguments.exhaustive)
        for number, (name, source) in enumerate(sources.items(), start=1):
            print(f"[{number}/{len(sources)}] {name}", file=sys.stderr)
            with tempfile.TemporaryDirectory() as scratch:
                snapshot = Path(scratch, f"{name}.snapshot")
                if runner.export(source, snapshot):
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
    except (OSError, ValueError) as error:
        sys.exit(f"bench/run: {error}")

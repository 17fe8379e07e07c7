"""Starts benchmark programs, one at a time, and keeps their rows."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from .results import Results, merge, parse

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "bench"
PROGRAMS = BUILD / "bin"
ALL_THREADS = len(os.sched_getaffinity(0))
THREAD_COUNTS = sorted({1, ALL_THREADS})


def build(suite: str) -> None:
    subprocess.run([ROOT / "scripts" / "build", "bench", f"{suite}_suite"], check=True)


@dataclass
class Runner:
    log: TextIO
    seconds_per_phase: float | None
    with_peers: bool
    exhaustive: bool
    results: Results = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def run(self, program: str, snapshot: Path, threads: int, options: Sequence[str]) -> Results:
        """Records and returns a program's rows. One that fails has none."""
        arguments = [f"--threads={threads}", *options]
        if self.seconds_per_phase is not None:
            arguments.append(f"--seconds={self.seconds_per_phase}")
        process = subprocess.run(
            [PROGRAMS / program, snapshot, *arguments], stdout=subprocess.PIPE, text=True
        )
        if process.returncode != 0:
            command = shlex.join([program, snapshot.stem, *arguments])
            self.failures.append(f"{command} (status {process.returncode})")
            return {}
        print(process.stdout, end="", file=self.log, flush=True)
        rows: Results = {}
        merge(rows, parse(process.stdout))
        merge(self.results, rows.items())
        return rows

"""What every Python contender has: a command line, one input, a clock, and rows of results."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy import io, sparse
from scipy.io import _fast_matrix_market

MAX_BACKWARD_ERROR = 1e-13
# A run this long is not changed by a cold start, and is not repeated.
LONG_SECONDS = 3

Result = TypeVar("Result")


def read_lower_triangle(snapshot: Path) -> sparse.csc_array:
    with snapshot.open("rb") as file:
        starts, rows, values = (
            np.fromfile(file, dtype, np.fromfile(file, np.uint64, 1)[0])
            for dtype in (np.int32, np.int32, np.float64)
        )
    return sparse.csc_array((values, rows, starts), shape=(len(starts) - 1,) * 2)


class Trial:
    def __init__(self) -> None:
        parser = argparse.ArgumentParser()
        parser.add_argument("snapshot", type=Path)
        parser.add_argument("--threads", type=int, default=1)
        parser.add_argument("--seconds", type=float, default=0.04)
        parser.add_argument("--exhaustive", action="store_true")
        arguments = parser.parse_args()
        self.snapshot: Path = arguments.snapshot
        self.name: str = arguments.snapshot.stem
        self.threads: int = arguments.threads
        self.seconds: float = arguments.seconds
        self.is_exhaustive: bool = arguments.exhaustive

        self.lower = read_lower_triangle(arguments.snapshot)
        # A sum would drop the stored zeros.
        half, mirror = self.lower.tocoo(), sparse.tril(self.lower, -1).T
        places = np.append(half.row, mirror.row), np.append(half.col, mirror.col)
        self.whole = sparse.csc_array((np.append(half.data, mirror.data), places), half.shape)
        self.b = np.random.default_rng(2).uniform(-1, 1, half.shape[0])

    def file(self) -> Path:
        """The input as a symmetric Matrix Market file, written once beside its snapshot."""
        path = self.snapshot.with_suffix(".mtx")
        if not path.exists():
            partial = path.with_suffix(".partial.mtx")
            io.mmwrite(partial, self.lower, symmetry="symmetric")
            partial.replace(path)
        return path

    def race_from_file(self, contender: str, solve: Callable[[Any], np.ndarray]) -> None:
        path = self.file()
        read: Callable[..., Any] = io.mmread
        _fast_matrix_market.PARALLELISM = self.threads  # type: ignore[misc]
        self.race(contender, "solve a file", lambda: solve(read(path, spmatrix=False).tocsc()))

    def fastest(self, work: Callable[[], Result]) -> tuple[float, Result]:
        times: list[float] = []
        while not times or (
            times[0] < LONG_SECONDS and (len(times) < 3 or sum(times[1:]) < self.seconds)
        ):
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
        return min(times), result

    def race(self, contender: str, phase: str, solve: Callable[[], np.ndarray]) -> None:
        """Reports the time of solve(), if it returns the right x."""
        seconds, x = self.fastest(solve)
        A, b = self.whole, self.b
        scale = abs(A).sum(axis=1).max() * abs(x).max() + abs(b).max()
        error = abs(b - A @ x).max() / scale
        if not error <= MAX_BACKWARD_ERROR:
            raise ArithmeticError(f"{contender} has a backward error of {error:.1e}")
        self.report(contender, phase, seconds)
        self.report(contender, f"backward error of {phase}", error)

    def report(self, contender: str, quantity: str, value: float) -> None:
        print(self.name, contender, self.threads, quantity, value, sep="\t")

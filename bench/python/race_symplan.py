"""Times symplan, and what its calls cost when there is next to nothing to compute."""

import os
import subprocess
from collections.abc import Callable
from timeit import repeat

import numpy as np
import symplan
from scipy import sparse
from trial import Trial


def race(trial: Trial) -> None:
    A, lower, b, threads = trial.whole, trial.lower, trial.b, trial.threads
    trial.race("symplan", "first solve", lambda: symplan.solve(A, b, threads=threads))
    factor = symplan.cho_factor(lower, lower=True, expected_factorizations=1000, threads=threads)
    trial.race("symplan", "refactor and solve", lambda: factor.factorize(lower).solve(b))


def race_program(trial: Trial) -> None:
    """The whole process, which checks its own answer."""
    command = [os.environ["SYMPLAN"], "solve", str(trial.file()), f"--threads={trial.threads}"]
    seconds, _ = trial.fastest(lambda: subprocess.check_output(command))
    trial.report("symplan", "solve a file", seconds)


def time_calls(trial: Trial) -> None:
    A = sparse.csc_array([[2.0, 1.0], [1.0, 2.0]])
    b, x, B = np.ones(2), np.ones(2), np.ones((2, 2))
    factor, triangle = symplan.cho_factor(A), symplan.TriangularSolver(A, lower=True)
    preconditioner = symplan.IncompleteCholesky(A)
    calls: dict[str, Callable[[], object]] = {
        "factor.solve(b)": lambda: factor.solve(b),
        "factor.solve(b, out=x)": lambda: factor.solve(b, out=x),
        "factor.solve(B), row-major": lambda: factor.solve(B),
        'factor.solve(b, "L")': lambda: factor.solve(b, "L"),
        "factor.factorize(A.data)": lambda: factor.factorize(A.data),
        "factor.factorize(A)": lambda: factor.factorize(A),
        "factor.logdet()": factor.logdet,
        "triangle.solve(b)": lambda: triangle.solve(b),
        "preconditioner.matvec(b)": lambda: preconditioner.matvec(b),
        "rot(x, y, c, s)": lambda: symplan.rot(b, x, 0.6, 0.8),
    }
    for name, call in calls.items():
        trial.report("symplan", f"call {name}", min(repeat(call, number=100, repeat=10)) / 100)


if __name__ == "__main__":
    this_trial = Trial()
    race(this_trial)
    race_program(this_trial)
    time_calls(this_trial)

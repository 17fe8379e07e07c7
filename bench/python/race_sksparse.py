"""Times a refactorization and a solve by scikit-sparse, in each of its settings."""

import os
import warnings

import numpy as np
from sksparse import cholmod
from trial import Trial

BLAS = os.environ["BLAS_NAME"]
# CHOLMOD itself turns to supernodes at 40.
HOPELESS_FLOPS_PER_ENTRY = 200


def race(trial: Trial, order: str, mode: str, ldl: bool = False) -> float:
    """Returns the flops for each entry of L."""
    # CHOLMOD saves a pass if it gets the triangle opposite to the one that its method reads.
    lower = mode == "simplicial"
    half = trial.lower if lower else trial.lower.T.tocsc()
    factor = cholmod.CholeskyFactor(half, lower=lower, order=order, supernodal_mode=mode)
    setting = f"simplicial {'LDL' if ldl else 'LL'}" if lower else f"supernodal on {BLAS}"

    def refactor_and_solve() -> np.ndarray:
        # scikit-sparse makes every finished factor simplicial, and refactors it as such. Only a
        # copy of the analysis gets the supernodal method again.
        own = factor if lower else factor.copy()
        x: np.ndarray = own.factorize(half, ldl=ldl).solve(trial.b)
        return x

    trial.race(f"scikit-sparse, {order}, {setting}", "refactor and solve", refactor_and_solve)
    counts = factor.colcount.astype(float)
    return float(counts @ counts / counts.sum())


def race_settings(trial: Trial) -> None:
    # The simplicial method uses neither threads nor the BLAS.
    is_simplicial_due = trial.threads == 1 and BLAS == "OpenBLAS"
    trial.race_from_file(f"scikit-sparse on {BLAS}", lambda A: cholmod.cho_solve(A, trial.b))
    for order in "amd", "metis", "nesdis":
        density = race(trial, order, "supernodal")
        if is_simplicial_due and (trial.is_exhaustive or density < HOPELESS_FLOPS_PER_ENTRY):
            for ldl in False, True:
                race(trial, order, "simplicial", ldl)


if __name__ == "__main__":
    warnings.simplefilter("ignore", cholmod.CholmodWarning)
    race_settings(Trial())

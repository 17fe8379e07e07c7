"""Times a first solve by SciPy's SuperLU: as it comes, and as tuned for a definite matrix."""

from typing import Any

from scipy.sparse.linalg import splu
from trial import Trial

SETTINGS: dict[str, dict[str, Any]] = {
    "default": {},
    "symmetric mode": {
        "permc_spec": "MMD_AT_PLUS_A",
        "diag_pivot_thresh": 0,
        "options": {"SymmetricMode": True},
    },
}


def race(trial: Trial, name: str) -> None:
    options = SETTINGS[name]
    trial.race(f"splu, {name}", "first solve", lambda: splu(trial.whole, **options).solve(trial.b))
    trial.race_from_file(f"splu, {name}", lambda A: splu(A, **options).solve(trial.b))


if __name__ == "__main__":
    this_trial = Trial()
    for setting in SETTINGS:
        race(this_trial, setting)

"""rot and rotm against the BLAS, and planned sweeps against loops of drot, drotm and dlasr."""

from pathlib import Path

from .results import OURS, Results
from .runner import THREAD_COUNTS, Runner
from .tables import race_tables

VECTOR_SIZES = [8, 32, 100, 1000, 10**4, 10**5, 10**6, 10**7]
SWEEP_SIZES = [200, 500, 1000, 2000, 3000, 4000]
DEFAULT_INPUTS = [f"vectors:{n}" for n in VECTOR_SIZES] + [f"sweeps:{n}" for n in SWEEP_SIZES]

# The slowest dlasr is that of OpenBLAS, which goes last so that it can be cut short.
PEERS = ["rotations_mkl", "rotations_openblas"]
VECTOR_PHASES = {"rot": "rot"} | {f"rotm {flag}": f"rotm, flag {flag}" for flag in (-1, 0, 1)}
SWEEP_PHASES = [
    f"{kind} {side}" for kind in ("ordinary", "modified") for side in ("columns", "rows")
]
# Matrices from this size on are summed up apart, since they outgrow the caches.
LARGE = 2000


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    def hopeless() -> list[str]:
        """A peer stops repeating sweeps that take twice as long as another peer's."""
        times = [
            seconds
            for key, seconds in runner.results.items()
            if key.input == snapshot.name and key.contender != OURS and key.quantity in SWEEP_PHASES
        ]
        if runner.exhaustive or not times:
            return []
        return [
            word for phase in SWEEP_PHASES for word in ("--hopeless", phase, str(2 * min(times)))
        ]

    for threads in THREAD_COUNTS * rounds:
        runner.run("rotations_symplan", snapshot, threads, [])
        for program in PEERS if runner.with_peers else []:
            runner.run(program, snapshot, threads, hopeless())


def with_peers_at_their_best(results: Results) -> Results:
    """Each of our sweeps meets every peer's: on rows or on columns, ordinary or modified.

    Only ordinary ones of ours are spared the modified ones, which cannot take their place.
    """
    raced: Results = {}
    for key, seconds in results.items():
        if key.quantity not in SWEEP_PHASES:
            raced[key] = seconds
            continue
        size = "large" if int(key.input.partition(":")[2]) >= LARGE else "small"
        if key.contender == OURS:
            raced[key._replace(quantity=f"{key.quantity} {size}")] = seconds
            continue
        kind, side = key.quantity.split()
        for phase in SWEEP_PHASES:
            if kind == "ordinary" or phase.startswith(kind):
                rival = key._replace(contender=f"{key.contender} on {side}")
                raced[rival._replace(quantity=f"{phase} {size}")] = seconds
    return raced


def report(results: Results) -> str:
    sweeps = {
        f"{phase} {size}": f"32 sweeps, {phase.replace(' ', ', on ')}, n {sizes} {LARGE}"
        for phase in SWEEP_PHASES
        for size, sizes in (("small", "<"), ("large", "≥"))
    }
    return race_tables(with_peers_at_their_best(results), VECTOR_PHASES | sweeps)

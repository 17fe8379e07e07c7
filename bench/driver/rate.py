"""The flops that a refactorization does in a second, as a share of dgemm's."""

from pathlib import Path

from .results import OURS, Key, Results, best_peer, our_inputs, our_thread_counts
from .runner import THREAD_COUNTS, Runner
from .tables import table

DEFAULT_INPUTS = ["solid:16", "solid:24", "grid3d:30", "grid3d:50"]

PEERS = ["rate_openblas", "rate_mkl"]


def measure(runner: Runner, snapshot: Path, rounds: int) -> None:
    for threads in THREAD_COUNTS * rounds:
        for program in ["rate_symplan", *(PEERS if runner.with_peers else [])]:
            runner.run(program, snapshot, threads, [])


def report(results: Results) -> str:
    rows: list[list[str]] = []
    for name in our_inputs(results):
        for threads in our_thread_counts(results):
            ours = results.get(Key(name, OURS, threads, "flop"))
            peer = best_peer(results, name, threads, "flop")
            if ours is not None and peer is not None:
                rates = (f"{1e-9 / seconds:.0f}" for seconds in (ours, results[peer]))
                share = f"{results[peer] / ours:.0%}"
                rows.append([name, str(threads), *rates, peer.contender, share])
    header = ["Input", "Threads", "GFLOP/s", "dgemm's", "Best dgemm", "Share"]
    return table(header, "lrrrlr", rows)

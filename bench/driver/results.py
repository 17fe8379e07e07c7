"""Measurements, in the tab-separated form that every benchmark program prints."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

OURS = "symplan"


class Key(NamedTuple):
    input: str
    contender: str
    threads: int
    quantity: str


Results = dict[Key, float]


def parse(text: str) -> Iterator[tuple[Key, float]]:
    for line in text.splitlines():
        name, contender, threads, quantity, value = line.split("\t")
        yield Key(name, contender, int(threads), quantity), float(value)


def merge(results: Results, rows: Iterable[tuple[Key, float]]) -> None:
    """Keeps the least of repeated measurements, because noise only ever adds."""
    for key, value in rows:
        results[key] = min(value, results.get(key, value))


def read(path: Path) -> Results:
    results: Results = {}
    merge(results, parse(path.read_text()))
    return results


def our_inputs(results: Results) -> list[str]:
    """The inputs that symplan was measured on, in the order of the run."""
    return list(dict.fromkeys(key.input for key in results if key.contender == OURS))


def our_thread_counts(results: Results) -> list[int]:
    return sorted({key.threads for key in results if key.contender == OURS})


def best_peer(results: Results, name: str, threads: int, quantity: str) -> Key | None:
    """The peer with the least value on an input, using at most `threads` threads."""
    rivals = [
        key
        for key in results
        if (key.input, key.quantity) == (name, quantity)
        and key.threads <= threads
        and not key.contender.startswith(OURS)
    ]
    return min(rivals, key=results.__getitem__, default=None)

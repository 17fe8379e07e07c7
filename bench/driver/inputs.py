"""From the words of a command line to the matrices to run on."""

from collections.abc import Iterable
from pathlib import Path

MATRIX_SUFFIXES = (".mtx", ".mtx.gz", ".mtx.xz")


def name_of(source: str) -> str:
    name = Path(source).name
    for suffix in MATRIX_SUFFIXES:
        name = name.removesuffix(suffix)
    return name


def matrices_in(folder: Path) -> list[str]:
    files = sorted(str(path) for path in folder.iterdir() if path.name.endswith(MATRIX_SUFFIXES))
    if not files:
        raise ValueError(f"{folder} holds no Matrix Market files")
    return files


def expand(words: Iterable[str]) -> dict[str, str]:
    """Each input's source, by its name. A folder stands for the matrices in it."""
    sources: dict[str, str] = {}
    for word in words:
        for source in matrices_in(Path(word)) if Path(word).is_dir() else [word]:
            name = name_of(source)
            if sources.setdefault(name, source) != source:
                raise ValueError(f"{sources[name]} and {source} would both be called {name}")
    return sources

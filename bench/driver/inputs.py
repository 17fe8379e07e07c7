"""From the words of a command line to the matrices to run on."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

MATRIX_SUFFIXES = (".mtx", ".mtx.gz", ".mtx.xz")


class Input(NamedTuple):
    source: str
    is_factor: bool = False
    """Whether it stands for the Cholesky factor of the source, and not for its lower triangle."""

    @property
    def name(self) -> str:
        return name_of(self.source) + ("-factor" if self.is_factor else "")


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


def expand(words: Iterable[str]) -> list[Input]:
    """A folder stands for the matrices in it."""
    sources: dict[str, str] = {}
    for word in words:
        for source in matrices_in(Path(word)) if Path(word).is_dir() else [word]:
            name = name_of(source)
            if sources.setdefault(name, source) != source:
                raise ValueError(f"{sources[name]} and {source} would both be called {name}")
    return [Input(source) for source in sources.values()]


def factors(matrices: Iterable[Input], wanted: bool | None) -> list[Input]:
    """Unless told otherwise, only those of files: the factor of a large grid fills the memory."""
    return [
        Input(matrix.source, is_factor=True)
        for matrix in matrices
        if (Path(matrix.source).exists() if wanted is None else wanted)
    ]

"""Inputs as raw arrays, exported once for all contenders and kept for later runs."""

import hashlib
import subprocess
from pathlib import Path

from .inputs import Input
from .runner import BUILD, PROGRAMS

CACHE = BUILD / "snapshots"


def of(matrix: Input) -> Path | None:
    """None for the factor of a matrix that has none."""
    source = Path(matrix.source)
    identity = source.read_bytes() if source.is_file() else matrix.source.encode()
    snapshot = CACHE / hashlib.sha256(identity).hexdigest()[:16] / f"{matrix.name}.snapshot"
    if not snapshot.exists():
        export(matrix, snapshot)
    return snapshot if snapshot.stat().st_size else None


def export(matrix: Input, snapshot: Path) -> None:
    """Renames at the end, so that an interrupted export is never taken for a whole one."""
    snapshot.parent.mkdir(parents=True, exist_ok=True)
    partial = snapshot.with_suffix(".partial")
    options = ["--factor"] if matrix.is_factor else []
    with partial.open("wb") as output:
        command = [str(PROGRAMS / "export_input"), matrix.source, *options]
        subprocess.run(command, stdout=output, check=True)
    partial.replace(snapshot)

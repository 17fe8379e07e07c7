"""From whatever a caller passes to the numbers and arrays that the compiled module reads."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from scipy.sparse import issparse

from ._errors import Error

type Array = NDArray[np.floating]
type IndexArray = NDArray[np.signedinteger]
type Precision = np.dtype[np.floating]

SINGLE = np.dtype(np.float32)
DOUBLE = np.dtype(np.float64)
_INDEX_TYPES = np.dtype(np.int32), np.dtype(np.int64)


def precision_for(dtype: DTypeLike, name: str) -> Precision:
    """float32 is kept, and everything else that float64 can hold becomes float64."""
    if dtype is DOUBLE:
        return DOUBLE
    given = np.dtype(dtype)
    if not np.can_cast(given, DOUBLE):
        raise TypeError(
            f"{name} has dtype {given}, but must hold real numbers of at most double precision"
        )
    return SINGLE if given.type is np.float32 else DOUBLE


def dense(value: object, name: str) -> NDArray[Any]:
    if type(value) is np.ndarray:
        return value
    if issparse(value):
        raise TypeError(f"{name} must be dense, but is sparse")
    if np.ma.is_masked(value):
        raise TypeError(f"{name} has masked entries")
    return np.asarray(value)


def reals(value: object, name: str, dtype: Precision, may_round: bool = False) -> Array:
    """In column-major order. It is `value` itself if that needs no conversion."""
    array = dense(value, name)
    if array.dtype is dtype:
        flags = array.flags
        if flags.f_contiguous and flags.aligned:
            return array
    precision_for(array.dtype, name)
    if not may_round and not np.can_cast(array.dtype, dtype):
        raise TypeError(
            f"{name} has dtype {array.dtype}, and would lose digits in {dtype}: "
            "convert it with astype(), or give the matrix in float64"
        )
    return np.require(array, dtype, ["F", "A"])


def vector(value: object, name: str, dtype: Precision) -> Array:
    array = reals(value, name, dtype)
    if array.ndim != 1:
        raise Error(f"{name} has shape {array.shape}, but must have 1 dimension")
    return array


def columns(value: object, name: str, dtype: Precision, rows: int) -> Array:
    array = reals(value, name, dtype)
    if not 0 < array.ndim < 3 or len(array) != rows:
        raise Error(f"{name} has shape {array.shape}, but must have ({rows},) or ({rows}, k)")
    return array


def indices(value: object, name: str) -> IndexArray:
    array = dense(value, name)
    flags = array.flags
    if array.dtype in _INDEX_TYPES and array.ndim == 1 and flags.c_contiguous and flags.aligned:
        return array
    if array.dtype.kind not in "iu" and array.size > 0:
        raise TypeError(f"{name} has dtype {array.dtype}, but must hold integers")
    if array.ndim != 1:
        raise Error(f"{name} has shape {array.shape}, but must have 1 dimension")
    # What overflows int64 turns negative, and is refused with every other index out of range.
    return np.require(array, np.int64, ["C", "A"])


def number(value: object, name: str) -> float:
    if type(value) is float:
        return value
    array = reals(value, name, DOUBLE)
    if array.ndim != 0:
        raise TypeError(f"{name} must be one number, but has shape {array.shape}")
    return float(array)


def integer(value: SupportsIndex, name: str, bits: int = 32) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, but is {value!r}") from None
    if whole.bit_length() >= bits:
        raise Error(f"{name} is out of range: {whole}")
    return whole


def integers(value: ArrayLike, name: str) -> list[int]:
    """A single integer stands for a list of one."""
    return [integer(each, name) for each in indices(np.atleast_1d(value), name).tolist()]


def choice[Name, Meaning](value: Name, name: str, meanings: Mapping[Name, Meaning]) -> Meaning:
    try:
        return meanings[value]
    except (KeyError, TypeError):
        raise Error(f"{name} is {value!r}, but must be one of {list(meanings)}") from None


def changeable(value: object, name: str) -> Array:
    """An array that a call is to change in place."""
    if not isinstance(value, np.ndarray) or value.dtype not in (DOUBLE, SINGLE):
        given = getattr(value, "dtype", type(value).__name__)
        raise TypeError(f"{name} must be a NumPy array of float64 or float32, but is {given}")
    flags = value.flags
    if not flags.writeable:
        raise Error(f"{name} is read-only")
    if not flags.forc and 0 in value.strides:
        raise Error(f"{name} is broadcast: its entries share their memory")
    return dense(value, name)


def solved(
    solve: Callable[[Array, Array], None], b: object, dtype: Precision, rows: int, out: Array | None
) -> Array:
    """Calls solve(b, x), which must allow x to be b. `out` may overlap b in any way."""
    given = dense(b, "b")
    ready = columns(given, "b", dtype, rows)
    if out is not None:
        x = changeable(out, "out")
        if x.dtype != dtype or x.shape != ready.shape:
            raise Error(f"out is {x.dtype} {x.shape}, but must be {dtype} {ready.shape}")
        flags = x.flags
        if (
            flags.f_contiguous
            and flags.aligned
            and (x is ready or not np.may_share_memory(x, ready))
        ):
            solve(ready, x)
            return out
    is_callers = ready is given or not ready.flags.owndata
    x = np.empty_like(ready) if is_callers else ready
    solve(ready, x)
    if out is None:
        return x
    out[...] = x
    return out


def fitted(
    solve: Callable[[Array, Array], None], b: object, dtype: Precision, rows: int, x_rows: int
) -> Array:
    """The same, where x has a number of rows of its own."""
    ready = columns(b, "b", dtype, rows)
    x = np.empty((x_rows, *ready.shape[1:]), dtype, order="F")
    solve(ready, x)
    return x

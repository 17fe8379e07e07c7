"""Many sparse matrices with one pattern, factored and solved together."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import SINGLE, Array, dense, integer, number, precision_for, reals
from ._cholesky import cholesky_options
from ._errors import Error, FactorizationError
from ._holder import Holder
from ._ldl import PivotOptions, ldl_options
from ._plan import Plan

type Failures = dict[int, FactorizationError]


class Batch(Holder[_core.Batch]):
    """The base of CholeskyBatch and LdlBatch. Row k of each array belongs to system k."""

    def __init__(self, plan: Plan, count: int, dtype: DTypeLike) -> None:
        if not isinstance(plan, Plan) or plan.sym_kind != "sym":
            raise TypeError('plan must come from analyze(), with sym_kind="sym"')
        self._layout = plan._layout
        self._layout.check_order_is_known()
        self._dtype = precision_for(dtype, "the batch")
        self._count = integer(count, "count", bits=64)

    def factorize(self, values: ArrayLike, *, beta: float = 0.0, check: bool = True) -> Failures:
        """Factors each A + beta I, where a row of values is `A.data`.

        It raises the first failure. With check=False it returns them all, by system, and the
        solutions and determinants of those systems are NaN.
        """
        return self._run(self._core.factorize, values, beta, check)

    def solve(self, b: ArrayLike) -> Array:
        b = self._by_system(b, "b", self._layout.shape[0])
        x = np.empty_like(b)
        self._core.solve(b, x)
        return x.T

    def factorize_and_solve(
        self, values: ArrayLike, b: ArrayLike, *, beta: float = 0.0, check: bool = True
    ) -> Array:
        """Both at once, which is faster and keeps no factors."""
        with self._forgetting_on_error():
            right = self._by_system(b, "b", self._layout.shape[0])
        x = np.empty_like(right)
        self._run(partial(self._core.factorize_and_solve, b=right, x=x), values, beta, check)
        return x.T

    def slogdet(self) -> tuple[Array, Array]:
        """The sign of each determinant, and the logarithm of its absolute value."""
        logs, negatives = self._core.log_determinants_and_negatives()
        return np.select([np.isnan(logs), negatives % 2 == 1], [np.nan, -1.0], 1.0), logs

    def _by_system(self, value: ArrayLike, name: str, length: int) -> Array:
        array = dense(value, name)
        if array.shape != (self._count, length):
            raise Error(f"{name} has shape {array.shape}, but must have {self._count, length}")
        return reals(array.T, name, self._dtype)

    @contextmanager
    def _forgetting_on_error(self) -> Iterator[None]:
        """The previous matrices' factors must not pass for those of refused ones."""
        try:
            yield
        except BaseException:
            self._core.forget()
            raise

    def _run(
        self, factorize: Callable[..., Failures], values: ArrayLike, beta: float, check: bool
    ) -> Failures:
        with self._forgetting_on_error():
            columns = self._by_system(values, "values", self._layout.pattern.entries())
            failures = factorize(columns, number(beta, "beta"))
        if check and failures:
            system, error = next(iter(failures.items()))
            error.add_note(f"It is system {system}, from 0. In all, {len(failures)} failed.")
            raise error
        return failures


class CholeskyBatch(Batch):
    """`count` positive definite systems. The keywords are those of CholeskyFactor."""

    def __init__(
        self,
        plan: Plan,
        count: int,
        *,
        dtype: DTypeLike = np.float64,
        threads: int = 0,
        singular_threshold: float = 1.0,
    ) -> None:
        super().__init__(plan, count, dtype)
        options = cholesky_options(threads, singular_threshold)
        self._core = _core.Batch(plan._core, self._count, options, self._dtype == SINGLE)


class LdlBatch(Batch):
    """`count` symmetric systems. The keywords are those of LdlFactor."""

    def __init__(
        self,
        plan: Plan,
        count: int,
        *,
        dtype: DTypeLike = np.float64,
        threads: int = 0,
        singular_threshold: float = 1.0,
        **pivots: Unpack[PivotOptions],
    ) -> None:
        super().__init__(plan, count, dtype)
        options = ldl_options(cholesky_options(threads, singular_threshold), **pivots)
        self._core = _core.Batch(plan._core, self._count, options, self._dtype == SINGLE)

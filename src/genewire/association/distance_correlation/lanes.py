"""`LANES` float32 numbers as one value inside a kernel, held in vector registers.

Numba vectorises only an innermost loop, which sends running sums through memory at every step.
With this type a kernel carries a sum for each of many genes through any loop. LLVM splits it
into whatever registers the processor has.

Numba's cache misses edits to this file: after one, touch the kernels that import it.
"""

# mypy: allow-untyped-decorators, allow-subclassing-any

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from genewire.model.arrays import Floats32

LANES = 64
"""Four of the widest registers: enough independent sums to hide an addition's latency."""

_CACHE_LINE = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_TABLE = types.float32[:, ::1]


class _LanesType(types.Type):
    """The type as Numba knows it."""


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def lane_table(rows: int) -> Floats32:
    """Rows × `LANES` zeros that start on a cache line, because a load across two costs double."""
    memory = np.zeros(4 * rows * LANES + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start - _CACHE_LINE].view(np.float32).reshape(rows, LANES)


def _address(context: Any, builder: Any, table: Any, row: Any) -> Any:
    data = context.make_array(_TABLE)(context, builder, table).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """A row of a `lane_table`."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, *arguments), align=4)

    return _LANES(_TABLE, types.intp), generate


@intrinsic
def store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    """Overwrite a row of a `lane_table`."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, *arguments[:2]), align=4)

    return types.void(_TABLE, types.intp, _LANES), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The same number in every lane."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _LANES(types.float32), generate


def _define(functions: list[Any], instruction: Callable[[Any, Any, Any], Any]) -> None:
    """Make these Python functions of two values act lane by lane."""

    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _LANES(a, b), lambda context, builder, _, pair: instruction(builder, *pair)

    def choose(a: Any, b: Any) -> Any:
        return (lambda a, b: apply(a, b)) if a == b == _LANES else None

    for function in functions:
        overload(function, strict=False)(choose)


_define([operator.add, operator.iadd], lambda code, a, b: code.fadd(a, b, flags=["contract"]))
_define([operator.mul], lambda code, a, b: code.fmul(a, b, flags=["contract"]))
_define([min], lambda code, a, b: code.select(code.fcmp_ordered("<", a, b), a, b))

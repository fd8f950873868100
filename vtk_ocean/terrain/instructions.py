"""Functions that are one instruction of the processor in a kernel, and take no time to compile."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

_TO_READ, _KEEP_CLOSE, _IS_DATA = 0, 3, 1


def larger(a: float, b: float) -> float:
    """`max` for floats that are not NaN. A loop that takes their maximum vectorises; with `max` it cannot."""
    return max(a, b)


def bit_count(bits: int) -> int:
    """The bits that are set, of 64."""
    return (int(bits) % 2**64).bit_count()


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return bit_count(~int(bits) & (int(bits) - 1))


def prefetch(array: Any, index: int) -> None:
    """A hint that an entry of a flattened array will soon be read. An index out of range does no harm."""


type_callable(larger)(lambda _: lambda a, b: types.float64(types.float64, types.float64))
type_callable(bit_count)(lambda _: lambda bits: types.int64(types.int64))
type_callable(lowest_bit)(lambda _: lambda bits: types.int64(types.int64))
type_callable(prefetch)(lambda _: lambda array, index: types.void(array, types.int64))


@lower_builtin(larger, types.float64, types.float64)
def _larger(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
    maximum = cgutils.get_or_insert_function(builder.module, kind, "llvm.maxnum.f64")
    return builder.call(maximum, arguments, fastmath=("nnan", "nsz"))


@lower_builtin(bit_count, types.int64)
def _bit_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(*arguments)


@lower_builtin(lowest_bit, types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(*arguments, cgutils.false_bit)


@lower_builtin(prefetch, types.Array, types.int64)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
    options = [cgutils.int32_t(option) for option in (_TO_READ, _KEEP_CLOSE, _IS_DATA)]
    kind = ir.FunctionType(ir.VoidType(), [address.type, *(option.type for option in options)])
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *options]
    )
    return context.get_dummy_value()

"""Processor instructions that the kernel needs and Numba has no word for, as portable LLVM.

Numba's cache does not notice an edit here: touch kernel.py after one.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from similarity.engine.index import BLOCK

intrinsic: Callable[[Any], Any] = extending.intrinsic


def _address(context: Any, builder: Any, array: Any, arguments: Any, kind: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), kind.as_pointer())


@intrinsic
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """prefetch(array, at): start loading array[at]. It is only a hint, and never faults."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, array, arguments, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


@intrinsic
def above(typing: Any, array: Any, start: Any, least: Any) -> Any:
    """above(array, start, least): a bit for each of BLOCK numbers from `start` that is greater.

    `least` is a float64. It is first converted to the array's type, saturating if that is int32.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(context.get_value_type(array.dtype), BLOCK)
        values = builder.load(_address(context, builder, array, arguments, vector), align=4)
        limit, whole = arguments[2], array.dtype == types.int32
        if whole:
            most = limit.type(2**31 - 1)
            limit = builder.select(builder.fcmp_ordered("<", limit, most), limit, most)
        limit = context.cast(builder, limit, types.float64, array.dtype)
        first = builder.insert_element(vector(ir.Undefined), limit, cgutils.int32_t(0))
        limits = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, BLOCK)(None))
        compare = builder.icmp_signed if whole else builder.fcmp_ordered
        return builder.bitcast(compare(">", values, limits), ir.IntType(BLOCK))

    return types.uint64(array, types.intp, types.float64), generate


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """lowest_bit(bits): the place of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.uint64), generate

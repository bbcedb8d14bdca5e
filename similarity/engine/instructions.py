"""Processor instructions that the kernel needs and Numba has no word for, as portable LLVM.

Numba's cache does not notice an edit here: touch kernel.py after one.
"""

from collections.abc import Callable
from functools import partial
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


def _comparison(array: Any, least: Any, lanes: int) -> Any:
    """Code that folds a block into `lanes` maxima, and gives a bit for each above `least`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(context.get_value_type(array.dtype), lanes)
        whole = array.dtype in types.integer_domain
        greater = partial(builder.icmp_signed if whole else builder.fcmp_ordered, ">")
        address = _address(context, builder, array, arguments, vector)
        parts = (builder.gep(address, [cgutils.int32_t(n)]) for n in range(BLOCK // lanes))
        values, *others = (builder.load(part, align=4) for part in parts)
        for other in others:
            values = builder.select(greater(other, values), other, values)
        limit = context.cast(builder, arguments[2], least, array.dtype)
        first = builder.insert_element(vector(ir.Undefined), limit, cgutils.int32_t(0))
        limits = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, lanes)(None))
        bits = builder.bitcast(greater(values, limits), ir.IntType(lanes))
        return bits if lanes == BLOCK else builder.icmp_unsigned("!=", bits, bits.type(0))

    return generate


@intrinsic
def above(typing: Any, array: Any, start: Any, least: Any) -> Any:
    """above(array, start, least): a bit for each of BLOCK numbers from `start` that is greater."""
    return types.uint64(array, types.intp, least), _comparison(array, least, BLOCK)


@intrinsic
def any_above(typing: Any, array: Any, start: Any, least: Any) -> Any:
    """any_above(array, start, least): whether `above` would set any bit, in fewer steps."""
    return types.boolean(array, types.intp, least), _comparison(array, least, 16)


@intrinsic
def bit_count(typing: Any, bits: Any) -> Any:
    """bit_count(bits): how many bits are set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """lowest_bit(bits): the place of the lowest bit that is set, or 64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate

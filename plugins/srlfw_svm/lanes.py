"""Sums of a table's rows in vector registers, which Numba's optimizer does not find by itself."""

# mypy: disable-error-code="misc, untyped-decorator"

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model


class Lanes(types.Type):
    """The Numba type of a fixed number of floats that are worked on at once."""

    def __init__(self, count: int) -> None:
        super().__init__(f"Lanes({count})")
        self.vector = ir.VectorType(ir.FloatType(), count)


@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


@intrinsic(prefer_literal=True)
def zeros(_: Any, count: Any) -> Any:
    """Lanes of 0. `count` must be a constant."""
    lanes = Lanes(count.literal_value)
    return lanes(count), lambda *_: lanes.vector(None)


@intrinsic
def plus_row(_: Any, sums: Lanes, factor: Any, table: Any, start: Any) -> Any:
    """`sums + factor * table[start : start + the number of lanes]`, with no check of bounds."""

    def write(context: Any, builder: ir.IRBuilder, _: Any, given: Any) -> ir.Value:
        place = builder.gep(context.make_array(table)(context, builder, given[2]).data, [given[3]])
        weights = ir.VectorType(context.get_data_type(table.dtype), sums.vector.count)
        row = builder.load(builder.bitcast(place, weights.as_pointer()), align=1)
        row = row if table.dtype == types.float32 else builder.sitofp(row, sums.vector)
        first = builder.insert_element(sums.vector(None), given[1], cgutils.int32_t(0))
        factors = builder.shuffle_vector(
            first, first, ir.VectorType(cgutils.int32_t, sums.vector.count)(None)
        )
        return builder.fadd(given[0], builder.fmul(factors, row))

    return sums(sums, types.float32, table, types.uintp), write


@intrinsic
def store(_: Any, sums: Lanes, out: Any, start: Any) -> Any:
    """Write into `out`, from `start`, as many of the lanes as fit."""

    def write(context: Any, builder: ir.IRBuilder, _: Any, given: Any) -> None:
        array, lanes = context.make_array(out)(context, builder, given[1]), cgutils.intp_t(sums.vector.count)
        room = builder.sub(array.nitems, given[2])
        count = builder.select(builder.icmp_signed("<", room, lanes), room, lanes)
        source = cgutils.alloca_once_value(builder, given[0])
        cgutils.raw_memcpy(builder, builder.gep(array.data, [given[2]]), source, count, itemsize=4)

    return types.void(sums, out, types.intp), write

"""The inner loop that writes a table's features, which are conjunctions of shifted columns."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Hashes, Ints
from srlfw.features.columns import NOTHING_HASH, mix
from srlfw.jit import in_place_kernel, subroutine

_mix: Callable[..., np.uint64] = subroutine(mix)  # type: ignore[assignment]


# feature = mix(mix(mix(first term, second term), third term), the column's name) | 1
@in_place_kernel
def conjoin(
    sources: Hashes, sequences: Ints, terms: Ints, names: Hashes,
    offsets: Ints, hashes: Hashes, columns: NDArray[np.int16],
) -> None:  # fmt: skip
    """Write each unit's features at its offset. `terms` has rows of a column, a source and a shift."""
    for sequence in range(len(sequences) - 1):
        start, end = sequences[sequence], sequences[sequence + 1]
        for unit in range(start, end):
            item, previous, value = offsets[unit] - 1, -1, NOTHING_HASH
            for term in range(len(terms)):
                column, other = terms[term, 0], unit + terms[term, 2]
                own = sources[terms[term, 1], other] if start <= other < end else NOTHING_HASH
                value = _mix(value, own) if column == previous else own
                item, previous = item + (column != previous), column
                hashes[item], columns[item] = _mix(value, names[column]) | np.uint64(1), column

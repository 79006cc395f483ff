"""Work on whole vectors that no lane loop can express: moving lanes about, and the layers of a network.

A network's signals and weights have 16 bits and lie in pairs, as most processors multiply two pairs and add
the products in one instruction.
"""

from sim.jit.marks import CompiledOnly, emitted
from sim.jit.processor import vector_lanes

RUN = 16  # lanes that are shuffled together
WORD = 4  # bytes in a pair, and in a sum
# As many sums as stay in registers: two vectors of neurons for each of these lanes.
BAND = 2 * vector_lanes() // WORD
TOGETHER = 8 if vector_lanes() == 64 else 4
HEAD = 8  # the outputs of a decision, padded to fill a vector
CEILING = 2047  # the strongest signal


@emitted
def bits_unlike(address: int, unwanted: int) -> int:
    """A bit for each of 64 bytes that is not the constant `unwanted`."""
    raise CompiledOnly


@emitted
def split(size: int, source: int, front: int, back: int, live: int) -> int:
    """Write a vector's live items at `front` and the others at `back`. Returns the bytes of live ones."""
    raise CompiledOnly


@emitted
def shuffle(size: int, order: int, source: int, target: int) -> None:
    """Write a run of items at `target`, in the order given."""
    raise CompiledOnly


@emitted
def hidden_band(
    weights: int, pairs: int, sources: tuple[int, ...], step: int, targets: tuple[int, ...]
) -> None:
    """Write the signals of BAND neurons at each target. A source's pairs lie `step` bytes apart."""
    raise CompiledOnly


@emitted
def head_band(
    weights: int, pairs: int, sources: tuple[int, ...], step: int, targets: tuple[int, ...]
) -> None:
    """As `hidden_band`, but writes the sums of a decision's outputs."""
    raise CompiledOnly

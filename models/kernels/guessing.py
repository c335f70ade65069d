"""Mixing a model's probabilities with those of a guess."""

from .compiling import inlined
from .packing import NO_SLOT, Packed, Workspace

# Keeps the log-likelihood finite where a model without guessing calls an answer impossible.
SMALLEST_PROBABILITY = 1e-150


@inlined
def _mixed(model: float, guess: float, pg: float) -> float:
    return (1 - pg) * model + pg * guess + SMALLEST_PROBABILITY


@inlined
def add_guesses(packed: Packed, start: int, length: int, varies: bool, share_slot: int, work: Workspace) -> float:
    """Returns the product of the rows' probabilities."""
    probabilities, guess, towards_prior, product = work.rows, packed.guess[start:], packed.towards_prior[start:], 1.0
    if varies:
        for row in range(length):
            share = 0.0 if share_slot == NO_SLOT else work.varying[0, share_slot, row]
            pg = work.varying[0, packed.guessing_slot, row]
            probabilities[row] = _mixed(probabilities[row], guess[row] + share * towards_prior[row], pg)
            product *= probabilities[row]
        return product
    pg = work.parameters[0, packed.guessing_slot]
    if share_slot == NO_SLOT:
        for row in range(length):
            probabilities[row] = _mixed(probabilities[row], guess[row], pg)
            product *= probabilities[row]
        return product
    share = work.parameters[0, share_slot]
    for row in range(length):
        probabilities[row] = _mixed(probabilities[row], guess[row] + share * towards_prior[row], pg)
        product *= probabilities[row]
    return product

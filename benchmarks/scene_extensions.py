"""For the scene study: the extension that was not kept, and quicker tables for a large grid."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from numerosity.models.observers import scene as plain
from numerosity.models.observers.observer import Predictions
from numerosity.models.observers.scene_variable import FEWER_ALPHAS, LADDER, on_ladder
from numerosity.models.parameters import Parameter

PLACES = Parameter("places", "places that can be told apart", "log", (5, 2), (5, 0.5), spread=1.5)
PLACE_NODES = np.round(np.r_[np.geomspace(3, 300, 18), 500, 1000, 3000])
COARSE_ALPHAS = FEWER_ALPHAS[::2]


@lru_cache(maxsize=200)
def solved_coarsely(scene, numerosity):
    bits = LADDER[: np.searchsorted(LADDER, scene.saturation_bits(numerosity)) + 1]
    percepts = scene.solve(numerosity, COARSE_ALPHAS, bits, np.float32)
    estimates = np.where(percepts.estimates > 1e-20, percepts.estimates, 0)
    return Predictions(np.zeros(1), COARSE_ALPHAS, bits, estimates[None])


def coarse_source(scene, numerosities):
    return (solved_coarsely(scene, numerosity) for numerosity in numerosities)


def coarse(observer):
    """The same observer from 31 alphas and steps of 1.5% in bits, so that a large grid takes seconds."""

    def changed(each):
        def predictions(source, scene, numerosities):
            return each.table.predictions(coarse_source, scene, numerosities)

        table = replace(each.table, predictions=predictions, events=(), size=None)
        # With has_cells, the checks of a fit would build the full tables.
        return replace(each, name=f"{each.name}-coarse", table=table, derived=None, has_cells=False)

    return replace(changed(observer), with_one_duration=changed(observer.with_one_duration))


def occupied(numerosity):
    """Along (places, count from 1): how many places are taken when each item falls on one at random."""
    found = np.zeros((len(PLACE_NODES), numerosity))
    found[:, 0] = 1
    merges = np.minimum(np.arange(1, numerosity + 1) / PLACE_NODES[:, None], 1)
    for _ in range(numerosity - 1):
        found = found * merges + np.roll(found * (1 - merges), 1, axis=1)
    return np.where(found > 1e-12, found, 0).astype(np.float32)


def after_merging(source, scene, numerosities):
    counts = range(1, max(numerosities) + 1)
    bits = LADDER[: np.searchsorted(LADDER, max(map(scene.saturation_bits, counts))) + 3 : 2]
    unmerged = np.concatenate([on_ladder(each, bits, np.zeros(1)).values for each in coarse_source(scene, counts)])
    for numerosity in numerosities:
        values = np.tensordot(occupied(numerosity), unmerged[:numerosity], 1)
        yield Predictions(PLACE_NODES, COARSE_ALPHAS, bits, values)


MERGING = plain.over_time(
    replace(
        plain.AT_ONE_DURATION,
        name="merging",
        description="The scene model, where items that fall on the same place merge before they are encoded",
        parameters=(plain.BITS, plain.ALPHA, PLACES),
        table=replace(plain.TABLE, predictions=after_merging, spread_axis=PLACES, events=(), size=None),
        saturation=None,
        derived=None,
        cautions=None,
    )
)

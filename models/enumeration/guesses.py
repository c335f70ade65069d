"""Where guesses land. A guess ignores the display, so one mixture of these shapes serves every numerosity."""

import numpy as np
from scipy.special import ndtr

from ..count_prior import count_prior
from .tally import Tally, midpoints

_BLUR = 0.35
# Even guesses may stop at these multiples of the largest numerosity shown.
_REACHES = (0.5, 0.75, 1, 1.25, 1.7, 2.5)


def guess_shapes(answers: np.ndarray, tally: Tally) -> np.ndarray:
    """Distributions over the answers, whose first and last are open-ended: (shape, answer). The first is flat."""
    cuts = np.maximum(midpoints(answers), 0.5)
    shown, which = np.unique(tally.numerosity, return_inverse=True)
    prior = np.cumsum(np.r_[0, count_prior(int(answers[-1]) + 50)])
    blurred = ndtr(np.log(cuts / np.maximum(shown[:, None], 0.5)) / _BLUR)
    spans = {(1, max(round(reach * shown[-1]), 1)) for reach in _REACHES} | {(shown[0], shown[-1])}
    below = [
        prior[cuts.astype(int)],
        np.average(blurred, axis=0, weights=np.bincount(which, tally.count)),
        *(np.clip((np.floor(cuts) + 1 - first) / (last + 1 - first), 0, 1) for first, last in sorted(spans)),
        np.zeros(cuts.size),  # Beyond all the usual answers.
    ]
    return np.vstack([np.full(answers.size, 1 / answers.size), np.diff(below, prepend=0, append=1)])

"""Newton's method, which takes everyone from near a smooth maximum to the maximum itself."""

import numpy as np

from ..problem.likelihood import Likelihood

_STEPS = 4
_SHIFT = 1e-4
_LEAST_CURVATURE = 0.05  # along a flatter direction, the trials prefer no point to its neighbours


def polish(likelihood: Likelihood, theta: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """`limits` has the two ends of each column. A participant moves only where that raises their likelihood."""
    shifts = _SHIFT * np.eye(len(theta))[:, :, None]
    for _ in range(_STEPS):
        changes = [likelihood.gradient(theta - shift) - likelihood.gradient(theta + shift) for shift in shifts]
        curvatures, directions = np.linalg.eigh(np.nan_to_num(changes).T / (2 * _SHIFT))
        slopes = np.einsum("pcd,cp->pd", directions, likelihood.gradient(theta))
        lengths = slopes / np.where(curvatures > _LEAST_CURVATURE, curvatures, np.inf)
        moved = np.clip(theta + np.einsum("pcd,pd->cp", directions, lengths), limits[:, :1], limits[:, 1:])
        theta = np.where(likelihood.by_participant(moved) > likelihood.by_participant(theta), moved, theta)
    return theta

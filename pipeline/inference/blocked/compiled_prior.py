"""The model's own prior on the group, as a function that numba code can call.

This is the only place that reaches past PyTensor's public interface, and the reason that its version is bounded.
"""

import threading
from typing import Any

import numpy as np
import pytensor.tensor as pt
from numba import types
from pymc.pytensorf import compile as compile_graph
from pytensor.graph.replace import graph_replace
from pytensor.graph.traversal import ancestors, explicit_graph_inputs
from pytensor.printing import debugprint

from ..hierarchy import Hierarchy

# numba code calls it as prior((group,))[0][()], with sigmas as logarithms and correlations as log-odds.
PRIOR = types.FunctionType(types.UniTuple(types.Array(types.float64, 0, "C"), 1)(types.UniTuple(types.float64[::1], 1)))
_compiled: dict[str, Any] = {}
_lock = threading.Lock()


def compiled_prior(model: Hierarchy) -> Any:
    """Compile once for each distinct prior. Potentials on the group's variables count as part of it."""
    group = pt.dvector("group", shape=(model.population.group_size,))
    random = [model[name] for name in model.group_places]
    density = model.logp(vars=[*random, *model.potentials], jacobian=True)
    values = {model.rvs_to_values[rv]: _part(group, model.group_places[rv.name]) for rv in random}
    density = graph_replace(density, values)
    has_more_variables = {rv.name for rv in model.basic_RVs} != model.names_as_built
    if has_more_variables or set(explicit_graph_inputs(density)) != {group}:
        raise ValueError("The blocked step takes the hierarchy as built, with any potentials on its group variables.")
    constants = [
        node.data.tobytes()
        for node in ancestors([density])
        if hasattr(node, "data") and isinstance(node.data, np.ndarray)
    ]
    key = repr((debugprint(density, file="str"), constants))
    with _lock:
        if key not in _compiled:
            function = compile_graph([group], density, mode="NUMBA")
            function(np.zeros(model.population.group_size))
            _compiled[key] = function.vm.jit_fn
        return _compiled[key]


def _part(group: Any, places: np.ndarray) -> Any:
    return pt.specify_shape(group[places], places.shape) if places.ndim else group[int(places)]

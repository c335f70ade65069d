"""`models`: the observers that can be fitted."""

import pandas as pd

from ..registry.observers import known_observers
from ..registry.options import OwnCode
from ..registry.tasks import known_tasks
from ..support.signatures import takes_options


@takes_options()
def list_models(*, options: OwnCode) -> pd.DataFrame:
    """Each observer's name, tasks, parameters, description and source."""
    return pd.DataFrame(
        {
            "model": observer.name,
            "tasks": " ".join(name for name, task in known_tasks().items() if task.readout.suits(observer)),
            "parameters": " ".join(parameter.name for parameter in observer.parameters),
            "description": observer.description,
            "citation": observer.citation,
        }
        for observer in known_observers().values()
    )

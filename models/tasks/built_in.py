"""The built-in tasks. Stored fits rely on this order, which is that of their `task` dimension and their columns."""

from . import discrimination, estimation, localization

TASKS = {module.TASK.name: module.TASK for module in (estimation, localization, discrimination)}

"""What ``run`` calls until it moves to `steps`."""

from typing import Any

from genewire.api.data import Data
from genewire.api.job import Job
from genewire.api.modules.options import TableModuleOptions
from genewire.api.modules.steps import module_fields, plan_modules


def check_network_type(options: TableModuleOptions) -> None:
    """The options check this themselves."""


def require_memory_for_modules(data: Data, job: Job[Any]) -> None:
    plan_modules(job.options, data, job)  # type: ignore[arg-type]


def module_tables(options: TableModuleOptions, data: Data, job: Job[Any]) -> dict[str, Any]:
    return module_fields(plan_modules(options, data, job), data, job)

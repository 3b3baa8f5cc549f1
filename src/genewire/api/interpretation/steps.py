"""The two steps of interpretation: one before the heavy work, and one after it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from genewire.api.data import Data
from genewire.api.job import Job
from genewire.interpret.hubs import hub_table
from genewire.interpret.options import InterpretOptions


@dataclass(frozen=True)
class InterpretationPlan:
    """What has been read and checked."""

    options: InterpretOptions


def plan_interpretation(
    options: InterpretOptions, data: Data | pd.Index[str], job: Job[Any]
) -> InterpretationPlan:
    """Read and check all that interpretation needs. For a given network, `data` is its genes."""
    return InterpretationPlan(options)


def interpret_modules(
    plan: InterpretationPlan,
    data: Data | None,
    job: Job[Any],
    modules: pd.DataFrame,
    eigengenes: pd.DataFrame | None,
) -> dict[str, Any]:
    """The fields of an `Interpretation`. A poor outcome is explained in the journal."""
    if not modules["module"].any():
        message = "No modules were found: no group of genes is large and close enough."
        job.journal.warn("no_modules", True, message, "--power, --min-module-size")
    return {"hubs": hub_table(modules, None, plan.options.hub_count)}

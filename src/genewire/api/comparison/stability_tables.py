"""From a result to the labelled tables of its modules' stability."""

from typing import Any

import numpy as np
import pandas as pd

from genewire.api.comparison.options import StabilityOptions
from genewire.api.comparison.reference import Reference
from genewire.api.cost import Cost, announce, module_cost
from genewire.api.job import Job
from genewire.model.errors import GenewireError
from genewire.modules.detection import require_for_modules
from genewire.modules.stability import find_again, recovery

_FEWEST_SAMPLES = 4
_RECOVERED_ABOVE = 0.5


def stability_tables(
    reference: Reference, options: StabilityOptions, job: Job[Any]
) -> dict[str, pd.DataFrame]:
    """The fields of a `Stability` result."""
    table, labels, engine = reference.data.analysed, reference.labels, job.engine
    require_for_modules(len(labels), engine)
    size = _subset_size(len(table.samples), options, job)
    seconds, nbytes = module_cost(reference.options, table.values[:, :size], engine)
    announce(job, Cost(options.resamples * seconds, nbytes))
    by_name, random = table.samples.argsort(), np.random.default_rng(options.seed)
    outcomes = []
    with job.journal.stage("resampling"):
        for _ in engine.track(range(options.resamples), options.resamples, "Subsets"):
            values = table.values[:, random.choice(by_name, size, replace=False)]
            again = find_again(values, reference.measure, reference.options, engine)
            outcomes.append(recovery(labels, again))

    jaccard = np.array([outcome.jaccard for outcome in outcomes])
    matched = pd.Series(np.mean([outcome.matched for outcome in outcomes], axis=0), table.genes)
    by_module = reference.by_module().assign(
        jaccard=jaccard.mean(axis=0),
        jaccard_sd=jaccard.std(axis=0, ddof=1),
        recovered=(jaccard > _RECOVERED_ABOVE).mean(axis=0),
        together=matched.groupby(labels).mean(),
    )
    by_gene = reference.by_gene[["module"]].assign(stability=matched)
    return {"stability": by_module, "gene_stability": by_gene}


def _subset_size(samples: int, options: StabilityOptions, job: Job[Any]) -> int:
    size = round(options.fraction * samples)
    if not _FEWEST_SAMPLES <= size < samples:
        raise GenewireError(
            f"--fraction {options.fraction:g} keeps {size} of the {samples} samples. A subset "
            f"needs at least {_FEWEST_SAMPLES}, and must leave some out."
        )
    message = (
        f"Modules are found again, with the same settings, in {options.resamples} subsets of "
        f"{size:,} of the {samples:,} samples."
    )
    job.journal.decide("subsets", size, message, "--resamples, --fraction")
    return size

"""The two steps of interpretation: one before the heavy work, and one after it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.interpretation.membership import read_catalogue
from genewire.api.job import Job
from genewire.interpret.diagnosis import Cause, component_table, examine, explain_outcome
from genewire.interpret.enrichment import Catalogue, enrichment
from genewire.interpret.hubs import hub_table
from genewire.interpret.options import InterpretOptions
from genewire.interpret.traits import TraitPlan, gene_significance, module_traits, plan_traits
from genewire.model.errors import GenewireError
from genewire.model.options import flag
from genewire.preparation.structure import OUTLIER_SCORE, outlier_scores, principal_components
from genewire.reading.gene_names import symbols_in


@dataclass(frozen=True)
class InterpretationPlan:
    """What has been read, checked and learnt before the modules are known."""

    options: InterpretOptions
    genes: pd.Index[str]
    catalogue: Catalogue | None
    traits: TraitPlan | None = None
    causes: list[Cause] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def plan_interpretation(
    options: InterpretOptions, data: Data | pd.Index[str], job: Job[Any]
) -> InterpretationPlan:
    """Read and check all that interpretation needs. For a given network, `data` is its genes."""
    journal = job.journal
    if options.ontology is not None and options.gene_sets is None:
        raise GenewireError("--ontology adds to gene sets. Give them with --gene-sets.")
    if not isinstance(data, Data):
        for name in ("samples", "traits", "formula", "subject"):
            if getattr(options, name, None) is not None:
                raise GenewireError(f"{flag(name)} needs an expression table, not a network.")
        return InterpretationPlan(options, data, _catalogue(options, data, None, job))
    analysed = data.analysed
    with journal.stage("samples"):
        traits = plan_traits(data.traits.loc[analysed.samples], data.adjusted, options, journal)
        catalogue = _catalogue(options, analysed.genes, analysed.gene_annotation, job)
        components = principal_components(analysed)
        followed = component_table(components, traits.alone)
        scores = pd.DataFrame(components.scores, analysed.samples, followed.index.tolist())
        samples = _sample_table(data, scores)
        outliers = samples.index[samples["outlier"] & samples["analysed"]].tolist()
        causes = examine(components, followed, outliers, journal)
    tables = {"samples": samples, "components": followed}
    return InterpretationPlan(options, analysed.genes, catalogue, traits, causes, tables)


def interpret_modules(
    plan: InterpretationPlan,
    data: Data | None,
    job: Job[Any],
    modules: pd.DataFrame,
    eigengenes: pd.DataFrame | None,
) -> dict[str, Any]:
    """The fields of an `Interpretation`. A poor outcome is explained in the journal."""
    labels = modules["module"].loc[plan.genes].to_numpy(np.int64)
    explain_outcome(labels, plan.causes, job.journal)
    with job.journal.stage("interpretation"):
        tables = plan.tables | {
            "hubs": hub_table(modules, gene_symbols(data), plan.options.hub_count)
        }
        if plan.catalogue is not None and labels.any():
            tables["enrichment"] = enrichment(plan.catalogue, labels)
        if data is not None and eigengenes is not None and plan.traits and plan.traits.terms:
            by_gene = gene_significance(plan.traits, data.analysed, job.engine)
            tables["gene_significance"] = by_gene.reindex(modules.index)
            if len(numbers := np.unique(labels[labels != 0])):
                profiles = eigengenes.loc[data.analysed.samples, [f"ME{n}" for n in numbers]]
                tables["traits"] = module_traits(plan.traits, profiles.to_numpy(float), numbers)
    return tables


def _catalogue(
    options: InterpretOptions, genes: pd.Index[str], annotation: pd.DataFrame | None, job: Job[Any]
) -> Catalogue | None:
    if options.gene_sets is None:
        return None
    return read_catalogue(options, genes, annotation, job.journal)


def _sample_table(data: Data, scores: pd.DataFrame) -> pd.DataFrame:
    samples = data.given.samples
    outlying = data.outlier_scores
    if outlying is None:
        outlying = outlier_scores(data.analysed)
    outlying = outlying.reindex(samples)
    own = {
        "analysed": samples.isin(data.analysed.samples),
        "outlier_score": outlying,
        "outlier": outlying > OUTLIER_SCORE,
    }
    table = pd.DataFrame(own, samples).join(scores)
    traits = data.traits.rename(columns={name: f"{name}_trait" for name in ["sample", *table]})
    return table.join(traits).rename_axis("sample")


def gene_symbols(data: Data | None) -> pd.Series[str] | None:
    """The analysed genes' symbols, if the table has a column of them."""
    return None if data is None else symbols_in(data.analysed.gene_annotation)

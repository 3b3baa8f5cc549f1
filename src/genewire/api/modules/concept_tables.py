"""From module labels to the labelled tables of network concepts."""

from typing import Any

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.job import Job
from genewire.api.modules.options import FindModulesOptions
from genewire.model.arrays import Ints
from genewire.model.wording import a_few, counted
from genewire.modules.labels import members_by_label
from genewire.topology.adjacency import Adjacency
from genewire.topology.concepts import concepts_nbytes, describe


def concept_tables(
    labels: Ints,
    rule: FindModulesOptions,
    data: Data,
    job: Job[Any],
    names: list[Any] | None = None,
) -> dict[str, pd.DataFrame]:
    """The fields of a `Concepts` result. `names` has what to call each label, from 0."""
    engine, values = job.engine, data.analysed.values
    modules = members_by_label(labels)
    largest = max(map(len, modules.values()))
    engine.require(concepts_nbytes(largest, engine), f"Describing {counted(largest, 'gene')}")
    with job.journal.stage("concepts"):
        described = [
            describe(Adjacency(rule.chosen_measure().prepare(values[genes]), rule), engine)
            for genes in engine.track(modules.values(), len(modules), "Network concepts")
        ]

    called = pd.Index(names or range(labels.max() + 1), name="module")
    by_module = pd.DataFrame([d.of_network for d in described], called[list(modules)])
    by_gene = pd.DataFrame(
        {
            name: np.concatenate([d.of_genes[name] for d in described])
            for name in described[0].of_genes
        },
        data.analysed.genes[np.concatenate(list(modules.values()))],
    ).reindex(data.given.genes.rename("gene"))
    given_labels = pd.Series(labels, data.analysed.genes).reindex(data.given.genes, fill_value=0)
    by_gene.insert(0, "module", called[given_labels.to_numpy()])

    if unsettled := by_module.index[~by_module["converged"]].tolist():
        message = (
            f"Conformity did not converge in module {a_few(unsettled)}: one gene dominates, as in "
            "a star. Do not rely on conformity or the _cf concepts there."
        )
        job.journal.decide("conformity_not_converged", unsettled, message)
    return {"concepts": by_module, "gene_concepts": by_gene}

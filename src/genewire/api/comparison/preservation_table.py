"""From a result and a new table to the labelled table of preservation statistics."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from genewire.api.comparison.options import FEWEST_GENES, CompareOptions
from genewire.api.comparison.reference import Reference
from genewire.api.comparison.shared_genes import shared_genes
from genewire.api.data import Data
from genewire.api.job import Job
from genewire.interpret.preservation_statistics import Side, preservation, preservation_nbytes
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.labels import members_by_module
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted

_EVIDENCE_ABOVE_Z = {"strong": 10, "moderate": 2, "none": -np.inf}
_DOMINANT_SHARE = 0.5


def preservation_table(
    reference: Reference, test: Data, options: CompareOptions, job: Job[Any]
) -> pd.DataFrame:
    tables = reference.data, test
    positions = shared_genes(tables, job.journal)
    labels, table = reference.labels[positions[0]], reference.by_module()
    random = np.random.default_rng(options.seed)
    modules = _tested_genes(labels, table.index.tolist(), options, random, job.journal)
    _remark_on_background(labels, job.journal)

    rule, groups = reference.options, list(modules.values())
    if options.power is not None:
        rule = replace(rule, power=options.power, threshold=None)
    old, new = (
        Side.of(data.analysed.values[genes], groups, reference.measure, rule, job.engine)
        for data, genes in zip(tables, positions, strict=True)
    )
    needed = preservation_nbytes(groups, max(old.values.shape[1], new.values.shape[1]), job.engine)
    job.engine.require(needed, f"Testing modules of {counted(max(map(len, groups)), 'gene')}")
    with job.journal.stage("permutations"):
        found = preservation(old, new, groups, options.permutations, random, job.engine)

    found = found.set_axis(list(modules)).reindex(table.index)
    table["shared"] = np.bincount(labels, minlength=table.index.max() + 1)[table.index]
    table["tested"] = [len(modules.get(label, ())) for label in table.index]
    above = [found["z_summary"] > limit for limit in _EVIDENCE_ABOVE_Z.values()]
    table["evidence"] = np.select(above, list(_EVIDENCE_ABOVE_Z), "untested")
    return table.join(found)


def _tested_genes(
    labels: Ints,
    known: list[int],
    options: CompareOptions,
    random: np.random.Generator,
    journal: Journal,
) -> dict[int, Ints]:
    """By module, its shared genes: none if they are too few, and a draw if they are too many."""
    modules = {
        label: genes
        for label, genes in members_by_module(labels).items()
        if len(genes) >= FEWEST_GENES
    }
    if not modules:
        raise GenewireError(
            f"No module has {FEWEST_GENES} or more genes in both tables. Check that the new table "
            "is complete, and that it uses the same kind of identifier."
        )
    if small := [label for label in known if label not in modules]:
        message = f"Not tested, with fewer than {FEWEST_GENES} shared genes: module {a_few(small)}."
        journal.warn("untested_modules", small, message)
    most = options.max_module_size
    if large := [label for label, genes in modules.items() if len(genes) > most]:
        message = f"Tested on {most:,} genes drawn at random: module {a_few(large)}."
        journal.decide("sampled_modules", large, message, "--max-module-size")
    return modules | {label: random.choice(modules[label], most, replace=False) for label in large}


def _remark_on_background(labels: Ints, journal: Journal) -> None:
    sizes = np.bincount(labels)[1:]
    if (share := sizes.max() / len(labels)) > _DOMINANT_SHARE:
        label = int(sizes.argmax()) + 1
        message = (
            f"Module {label} holds {share:.0%} of the shared genes, so random genes resemble it "
            "and density Z scores are low for that reason alone. Compare tables of all genes."
        )
        journal.warn("dominant_module", label, message)

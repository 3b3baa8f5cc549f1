"""A result's modules, with the values that they were found in."""

from contextlib import suppress
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from genewire.api.comparison.options import ReferenceOptions
from genewire.api.data import Data, load_data
from genewire.api.job import Job
from genewire.api.modules.options import DetectionOptions
from genewire.api.study.functions import example
from genewire.association.catalogue import Measure
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.labels import members_by_module
from genewire.model.options import type_of
from genewire.model.record import Journal
from genewire.model.results.modules import Modules
from genewire.model.wording import a_few, counted
from genewire.modules.eigengenes import Eigengenes
from genewire.reading.expression import Source
from genewire.store.loading import load
from genewire.store.manifest import checksum

Found: TypeAlias = str | PathLike[str] | Modules

_SAME_KME = 1e-3
"""Leaves room for a table that was saved again with fewer digits."""


@dataclass(frozen=True)
class Reference:
    """The data and the options of an earlier run, and the label of each analysed gene."""

    data: Data
    options: DetectionOptions
    labels: Ints
    by_gene: pd.DataFrame

    @property
    def measure(self) -> Measure:
        return self.options.chosen_measure().bounded()

    def by_module(self) -> pd.DataFrame:
        """Each module's color and size."""
        assigned = self.by_gene[self.by_gene["module"] != 0]
        return assigned.groupby("module").agg(color=("color", "first"), size=("color", "size"))


def load_reference(found: Found, options: ReferenceOptions, job: Job[Any]) -> Reference:
    """Read and prepare the table behind a result as it was then, and check that it is the same."""
    result, folder = _modules_result(found)
    source = _table_on_record(result, folder) if options.reference is None else options.reference
    recorded = _recorded_options(result, folder, options.reference_samples)
    with job.journal.stage("reference"):
        try:
            data = load_data(
                source, recorded, replace(job, journal=Journal()), result.modules.index
            )
        except GenewireError as error:
            raise GenewireError(
                f"The table behind the modules cannot be prepared as it was then; --reference and "
                f"--reference-samples name the files to use. {error}"
            ) from None
        table, clustered = data.analysed, result.modules["leaf"].dropna().index
        kept = np.flatnonzero(table.genes.isin(clustered))
        data = replace(data, analysed=table.take(kept, np.arange(len(table.samples))))
        labels = result.modules["module"].reindex(data.analysed.genes).to_numpy()
        reference = Reference(data, recorded, labels, result.modules)
        _check_same_values(reference, result, job)
    message = (
        f"{counted(labels.max(), 'module')} found in {data.given.source}, which was read and "
        "prepared again as on record."
    )
    job.journal.decide("reference", data.given.source, message, "--reference")
    return reference


def _modules_result(found: Found) -> tuple[Modules, Path | None]:
    if found is None:
        raise GenewireError("The modules are missing. Give their folder as the first argument.")
    saved = isinstance(found, str | PathLike)
    result: object = load(found) if isinstance(found, str | PathLike) else found
    name = str(found) if saved else f"The {type(found).__name__} given"
    if not isinstance(result, Modules) or result.eigengenes is None:
        raise GenewireError(
            f"{name} holds no modules of an expression table. Give a result of 'genewire modules' "
            "or 'genewire run'."
        )
    if not result.modules["module"].any():
        raise GenewireError(f"{name} has no modules: every gene is unassigned.")
    return result, Path(name) if saved else None


def _file_on_record(result: Modules, role: str, folder: Path | None) -> Path | None:
    """The unchanged input, at its recorded path or in a folder around the result.

    An input that is itself a folder has no checksum, and is taken at its name.
    """
    if (entry := result.record.inputs.get(role)) is None:
        return None
    path = Path(str(entry["path"]))
    around = [folder.absolute(), *folder.absolute().parents] if folder else []
    for candidate in (path, *(place / path.name for place in around)):
        with suppress(OSError):
            if candidate.is_dir() and entry["sha256"] is None:
                return candidate
            if candidate.is_file() and checksum(candidate) == entry["sha256"]:
                return candidate
    return None


def _table_on_record(result: Modules, folder: Path | None) -> Source:
    if file := _file_on_record(result, "expression", folder):
        return file
    if result.record.parameters.get("example"):
        return example(int(str(result.record.parameters["seed"]))).expression
    if (entry := result.record.inputs.get("expression")) is None:
        cause = "which was not read from a file"
    else:
        fate = "has changed since" if Path(str(entry["path"])).exists() else "is no longer there"
        cause = f"and {entry['path']} {fate}"
    raise GenewireError(
        f"This needs the expression table that the modules were found in, {cause}. "
        "Give that table with --reference (reference= in Python)."
    )


def _recorded_options(result: Modules, folder: Path | None, samples: object) -> DetectionOptions:
    """A side file that is lost is left out: `_check_same_values` notices if it mattered."""
    recorded = result.record.parameters
    values: dict[str, Any] = {}
    for field in fields(DetectionOptions):
        value = recorded.get(field.name, field.default)
        is_file = type_of(field) is Path and not isinstance(value, dict)
        values[field.name] = _file_on_record(result, field.name, folder) if is_file else value
    values.update(power=result.power, samples=values["samples"] if samples is None else samples)
    return DetectionOptions(**values)


def _check_same_values(reference: Reference, result: Modules, job: Job[Any]) -> None:
    """The values must give each gene the membership on record."""
    table, by_gene = reference.data.analysed, result.modules
    assert result.eigengenes is not None
    profiles = result.eigengenes.dropna(how="all")
    if len(absent := by_gene["leaf"].dropna().index.difference(table.genes)):
        cause = f"it has no usable values for {a_few(absent)}"
    elif len(odd := profiles.index.symmetric_difference(table.samples)):
        cause = f"only one of them has the samples {a_few(odd)}"
    else:
        eigengenes = Eigengenes(table.values, reference.measure, job.engine)
        recorded = by_gene["kme"].reindex(table.genes).to_numpy()
        errors = (
            eigengenes.membership(genes, profiles.loc[table.samples, [f"ME{label}"]].to_numpy().T)
            - recorded[genes, None]
            for label, genes in members_by_module(reference.labels).items()
        )
        if all(np.abs(error).max() <= _SAME_KME for error in errors):
            return
        cause = "its values differ"
    raise GenewireError(
        f"{table.source} is not the table that the modules were found in: {cause}. "
        "Give that table, as it was before any preparation, with --reference."
    )

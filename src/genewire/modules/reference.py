"""A result's modules, with the co-expression network that they were found in."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.workspace import Workspace
from genewire.model.arrays import Ints
from genewire.model.labels import members_by_module
from genewire.model.messages import GenewireError, Record, a_few, counted
from genewire.model.results.analysis import Modules
from genewire.model.results.base import Result
from genewire.modules.eigengenes import Eigengenes
from genewire.modules.options import ModuleOptions, ReferenceOptions
from genewire.preparation.options import DataOptions
from genewire.preparation.pipeline import prepare_source
from genewire.store.manifest import file_on_record
from genewire.store.saving import Saved, loaded
from genewire.topology.graph import Coexpression, coexpression_network
from genewire.topology.options import CoexpressionOptions
from genewire.validation.simulation import planted_modules

_SAME_KME = 1e-3
"""Leaves room for a matrix that was saved again with fewer digits."""


@dataclass(frozen=True, eq=False)
class Reference:
    """An earlier run's result and network, with the options on record."""

    found: Modules
    network: Coexpression
    coexpression: CoexpressionOptions
    detection: ModuleOptions

    @property
    def labels(self) -> Ints:
        """By gene of the network."""
        return self.found.modules["module"][self.network.genes].to_numpy(np.int64)

    def by_module(self) -> pd.DataFrame:
        """Each module's color and size."""
        assigned = self.found.modules.query("module != 0")
        return assigned.groupby("module").agg(color=("color", "first"), size=("color", "size"))


def modules_in(result: Saved | None) -> Modules:
    """Those of a result that has some, and eigengenes for them."""
    if result is None:
        raise GenewireError("The modules are missing. Give their folder as the first argument.")
    is_saved = isinstance(result, str | PathLike)
    name = str(result) if is_saved else f"The {type(result).__name__} given"
    found = loaded(result).part(Modules) if is_saved or isinstance(result, Result) else None
    if found is None or found.eigengenes is None:
        raise GenewireError(
            f"{name} holds no modules of an expression matrix. Give a result of 'genewire modules' "
            "or 'genewire run'."
        )
    if not found.modules["module"].any():
        raise GenewireError(f"{name} has no modules: every gene is unassigned.")
    return found


def rebuild_reference(
    found: Modules, folder: Path | None, options: ReferenceOptions, work: Workspace
) -> Reference:
    """Read and prepare the matrix behind a result as it was then, and check that it is the same."""
    record, source = found.record, options.reference
    source = _matrix_on_record(record, folder) if source is None else source
    settled = {**record.parameters, "power": found.power, "most_connected": None, "recut": None}
    coexpression = CoexpressionOptions().updated(settled)
    with work.journal.stage("reference"):
        try:
            recorded = _data_options(record, folder, options.reference_samples)
            data = prepare_source(source, recorded, work.aside(), found.modules.index)
        except GenewireError as error:
            raise GenewireError(
                "The matrix behind the modules cannot be prepared as it was then; --reference and "
                f"--reference-samples name the files to use. {error.message}"
            ) from None
        network = coexpression_network(data, coexpression, work.aside())
        network = network.among_genes(np.flatnonzero(network.genes.isin(found.analysed)))
        reference = Reference(found, network, coexpression, ModuleOptions().updated(settled))
        _check_same_values(reference, work.engine)
    modules, name = counted(int(reference.labels.max()), "module"), data.given.source
    message = f"{modules} found in {name}, which was read and prepared again as on record."
    work.journal.decide("reference", name, message, "--reference")
    return reference


def _matrix_on_record(record: Record, folder: Path | None) -> Path | pd.DataFrame:
    if file := file_on_record(record, "expression", folder):
        return file
    if record.parameters.get("example"):
        return planted_modules(seed=int(str(record.parameters["seed"]))).expression
    if (entry := record.inputs.get("expression")) is None:
        cause = "which was not read from a file"
    else:
        fate = "has changed since" if Path(str(entry["path"])).exists() else "is no longer there"
        cause = f"and {entry['path']} {fate}"
    raise GenewireError(
        f"This needs the expression matrix that the modules were found in, {cause}. "
        "Give that matrix with --reference."
    )


def _data_options(record: Record, folder: Path | None, samples: object) -> DataOptions:
    """A side file that is lost is left out: `_check_same_values` notices if it mattered."""
    names = (each.name for each in DataOptions().by_name().values() if each.types[0] is Path)
    files = {name: file_on_record(record, name, folder) for name in names}
    options = DataOptions().updated({**record.parameters, **files})
    return options if samples is None else options.updated({"samples": samples})


def _check_same_values(reference: Reference, engine: Engine) -> None:
    """The values must give each gene the module membership on record."""
    found, analysed = reference.found, reference.network.analysed
    assert found.eigengenes is not None
    profiles = found.eigengenes.dropna(how="all")
    if len(absent := found.analysed.difference(analysed.genes)):
        cause = f"it has no usable values for {a_few(absent)}"
    elif len(odd := profiles.index.symmetric_difference(analysed.samples)):
        cause = f"only one of them has the samples {a_few(odd)}"
    else:
        eigengenes = Eigengenes(analysed.values, reference.network.measure, engine)
        recorded = found.modules["kme"].reindex(analysed.genes).to_numpy()
        errors = (
            eigengenes.membership(
                genes, profiles.loc[analysed.samples, [f"ME{label}"]].to_numpy().T
            )
            - recorded[genes, None]
            for label, genes in members_by_module(reference.labels).items()
        )
        if all(np.abs(error).max() <= _SAME_KME for error in errors):
            return
        cause = "its values differ"
    raise GenewireError(
        f"{analysed.source} is not the matrix that the modules were found in: {cause}. "
        "Give that matrix, as it was before any preparation, with --reference."
    )

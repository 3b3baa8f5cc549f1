"""Working in the folder of an earlier result, without losing what that holds."""

from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from genewire.api.data import Data, load_data
from genewire.api.figures.functions import write_report
from genewire.api.job import start
from genewire.api.modules.options import FindModulesOptions
from genewire.api.modules.steps import (
    module_fields,
    plan_modules,
    values_fingerprint,
)
from genewire.api.modules.tree_tables import load_earlier
from genewire.api.study.regulator_table import regulator_table
from genewire.inference.options import EdgeOptions
from genewire.model.errors import GenewireError
from genewire.model.record import Journal, Record
from genewire.model.results.modules import Modules
from genewire.model.results.study import Study
from genewire.reading.expression import Source
from genewire.store.loading import saved_kind

_EDGE_OPTIONS = {field.name for field in fields(EdgeOptions)}
_EDGE_TOPICS = {
    *_EDGE_OPTIONS,
    *("perturbed_genes_absent", "perturbed_samples_absent", "time_order"),
    *("evidence", "edge_cut", "theta", "neighbour_cut"),
}
_MADE_WITH = {"traits": "--samples", "enrichment": "--gene-sets"}


def concepts_folder(output: Path | str | None) -> Path | None:
    """Where concepts go if `output` holds modules, whose own concepts have the same file names."""
    if output is not None and issubclass(saved_kind(Path(output)), Modules):
        return Path(output, "concepts")
    return None


def recuts_a_study_in_place(options: FindModulesOptions) -> bool:
    if options.output is None or not isinstance(options.recut, str | PathLike):
        return False
    output = Path(options.output)
    same_folder = Path(options.recut).resolve() == output.resolve()
    return same_folder and options.network is None and saved_kind(output) is Study


def recut_study(expression: Source, options: FindModulesOptions) -> Study:
    """The study with its edges, and with new modules, regulators' modules and report."""
    views = {"report.html": write_report}
    with start("modules", Study, options, views, expression=expression) as job:
        earlier = load_earlier(options.recut)
        assert isinstance(earlier, Study)
        assert job.destination is not None
        data = load_data(expression, options, job, earlier.regulator_names)
        _require_same_values(earlier, data, options)
        found = module_fields(plan_modules(replace(options, recut=earlier), data, job), data, job)
        _say_what_is_kept(earlier, found, job.journal)
        edges, names = earlier.edges, earlier.regulator_names
        regulators = regulator_table(edges, names, found["modules"]["module"])
        study = replace(job, destination=None).finish(
            edges=edges, regulator_names=names, regulators=regulators, **found
        )
        study = replace(study, record=_with_edges(study.record, earlier.record))
        job.destination.save(study, job.engine)
        return study


def _require_same_values(earlier: Study, data: Data, options: FindModulesOptions) -> None:
    if earlier.fingerprints.get("values") != values_fingerprint(data):
        raise GenewireError(
            f"The edges in {options.output} come from other values than these. Give the same table "
            "and options of preparation as then, or choose another output."
        )


def _say_what_is_kept(earlier: Study, found: dict[str, Any], journal: Journal) -> None:
    journal.decide("kept_edges", True, "Kept the earlier result's edges, and renewed its report.")
    for table, option in _MADE_WITH.items():
        if table in earlier.tables and found.get(table) is None:
            message = f"{table}.tsv is removed: it described the earlier modules."
            journal.warn(f"removed_{table}", True, message, option)


def _with_edges(record: Record, earlier: Record) -> Record:
    """`record`, and all that `earlier` says of how the edges were made."""
    inputs = {role: file for role, file in earlier.inputs.items() if role in _EDGE_OPTIONS}
    parameters = {name: earlier.parameters.get(name) for name in sorted(_EDGE_OPTIONS)}
    decisions = (decision for decision in earlier.decisions if decision.topic in _EDGE_TOPICS)
    return replace(
        record,
        inputs={**record.inputs, **inputs},
        parameters={**record.parameters, **parameters},
        decisions=(*record.decisions, *decisions),
    )

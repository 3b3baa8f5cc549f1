"""The function behind ``simulate``."""

from pathlib import Path
from typing import Any

from genewire.api.job import Job, start
from genewire.api.keywords import takes
from genewire.api.validation.options import SimulateOptions
from genewire.model.errors import GenewireError
from genewire.model.results.validation import SimulatedData
from genewire.model.wording import counted
from genewire.validation.simulation import (
    REGULATORS_PER_MODULE,
    Simulation,
    core_periphery,
    falling_sizes,
    planted_modules,
)

_BYTES_PER_VALUE = 32


@takes(SimulateOptions)
def simulate(options: SimulateOptions) -> SimulatedData:
    """Simulate an expression table whose regulators, edges and modules are known."""
    with start("simulate", SimulatedData, options, {"regulators.txt": _write_regulators}) as job:
        plants_modules = options.model == "modules"
        with job.journal.stage("simulating"):
            truth = (_planted if plants_modules else _scale_free)(options, job)
        return job.finish(
            expression=truth.expression,
            true_edges=truth.edges,
            regulators=truth.regulators,
            true_modules=truth.modules.to_frame() if plants_modules else None,
        )


def _scale_free(options: SimulateOptions, job: Job[Any]) -> Simulation:
    if options.modules is not None:
        raise GenewireError("--modules needs --model modules.")
    genes, samples = _shape(options.genes or 100, options.samples or 25, job)
    core = options.core or 10
    if core >= genes:
        raise GenewireError(f"A core of {core} leaves none of the {genes} genes. Lower --core.")
    return core_periphery(genes, core, samples, options.seed)


def _planted(options: SimulateOptions, job: Job[Any]) -> Simulation:
    if options.core is not None:
        raise GenewireError("--core needs --model core-periphery.")
    genes, samples = _shape(options.genes or 600, options.samples or 80, job)
    modules = options.modules or 5
    sizes = falling_sizes(genes, min(modules, genes))
    if sizes[-1] <= REGULATORS_PER_MODULE:
        raise GenewireError(
            f"{genes:,} genes are too few for {counted(modules, 'module')}, each with "
            f"{REGULATORS_PER_MODULE} regulators. Raise --genes or lower --modules."
        )
    return planted_modules(sizes, genes - sum(sizes), samples, options.seed)


def _shape(genes: int, samples: int, job: Job[Any]) -> tuple[int, int]:
    purpose = f"Simulating {genes:,} genes × {samples:,} samples"
    job.engine.require(_BYTES_PER_VALUE * genes * samples, purpose)
    return genes, samples


def _write_regulators(result: SimulatedData, path: Path) -> None:
    path.write_text("".join(f"{name}\n" for name in result.regulators), encoding="utf-8")

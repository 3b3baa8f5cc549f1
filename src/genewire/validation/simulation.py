"""Simulated expression with a known answer: planted modules, or a scale-free network over time.

The second follows Chen, Larsen, Almasri and Dai (2008).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.messages import GenewireError, counted
from genewire.model.results.checks import SimulatedData, Simulation
from genewire.validation.options import SimulationOptions

_BYTES_PER_VALUE = 32

REGULATORS_PER_MODULE = 3
_REGULATOR_COHERENCE = 0.95
_TARGET_CORRELATIONS = (0.55, 0.9)
_REPRESSED_SHARE = 0.2

_CORE_DENSITY = 0.5
_LINKS_PER_NEWCOMER = 1.75
_TOWARDS_NEWCOMER = 0.8
_STRENGTHS = (0.05, 0.1, 0.15, 0.2)
_FLOOR, _RESTING, _CEILING = 0, 50, 100
_NOISE = 10
_STEPS_PER_SAMPLE = 5


def simulate_data(options: SimulationOptions, engine: Engine) -> SimulatedData:
    plants_modules = options.model == "modules"
    genes = options.genes or (600 if plants_modules else 100)
    samples = options.samples or (80 if plants_modules else 25)
    purpose = f"Simulating {genes:,} genes × {samples:,} samples"
    engine.require(_BYTES_PER_VALUE * genes * samples, purpose)
    if not plants_modules:
        if (core := options.core or 10) >= genes:
            raise GenewireError(f"A core of {core} leaves none of the {genes} genes. Lower --core.")
        return core_periphery(genes, core, samples, options.seed)
    modules = options.modules or 5
    sizes = falling_sizes(genes, min(modules, genes))
    if sizes[-1] <= REGULATORS_PER_MODULE:
        raise GenewireError(
            f"{genes:,} genes are too few for {counted(modules, 'module')}, each with "
            f"{REGULATORS_PER_MODULE} regulators. Raise --genes or lower --modules."
        )
    return SimulatedData(**vars(planted_modules(sizes, genes - sum(sizes), samples, options.seed)))


def planted_modules(
    module_sizes: Sequence[int] = (150, 110, 80, 60, 40),
    noise_genes: int = 160,
    samples: int = 80,
    seed: int = 0,
) -> Simulation:
    """A module's regulators follow one hidden signal, and each other gene follows one of them."""
    random = np.random.default_rng(seed)
    modules = np.repeat([*range(1, len(module_sizes) + 1), 0], [*module_sizes, noise_genes])
    n = len(modules)
    module_start = np.concatenate([[n], np.cumsum([0, *module_sizes])])[modules]
    is_regulator = (modules > 0) & (np.arange(n) - module_start < REGULATORS_PER_MODULE)
    targets = np.flatnonzero((modules > 0) & ~is_regulator)
    sources = module_start[targets] + random.integers(REGULATORS_PER_MODULE, size=len(targets))
    signs = np.where(random.random(len(targets)) < _REPRESSED_SHARE, -1, 1)
    effects = (signs * random.uniform(*_TARGET_CORRELATIONS, len(targets)))[:, None]

    values = random.standard_normal((n, samples))
    signals = random.standard_normal((len(module_sizes), samples))[modules[is_regulator] - 1]
    values[is_regulator] *= np.sqrt(1 - _REGULATOR_COHERENCE**2)
    values[is_regulator] += _REGULATOR_COHERENCE * signals
    values[targets] = effects * values[sources] + np.sqrt(1 - effects**2) * values[targets]
    values += random.uniform(5, 12, (n, 1))

    genes = shuffled_names(is_regulator, random)
    columns = [f"sample{number}" for number in range(1, samples + 1)]
    return Simulation(
        expression=pd.DataFrame(values, genes, columns).sort_index(),
        regulators=tuple(sorted(genes[is_regulator])),
        true_modules=pd.DataFrame({"module": modules}, genes).sort_index(),
        true_edges=pd.DataFrame(
            {"source": genes[sources], "target": genes[targets], "sign": signs}
        ),
    )


def shuffled_names(is_regulator: Mask, random: np.random.Generator) -> pd.Index[str]:
    """Numbered at random, so that no tie rule can read the truth from the names."""
    numbered = zip(is_regulator, random.permutation(len(is_regulator)) + 1, strict=True)
    return pd.Index([f"{'TF' if leads else 'G'}{n:04}" for leads, n in numbered], name="gene")


def falling_sizes(genes: int, modules: int) -> list[int]:
    """Sizes that fall evenly to a third of the largest, and leave a quarter of the genes out."""
    shares = np.linspace(3, 1, modules)
    return [int(size) for size in 0.75 * genes * shares / shares.sum()]


class Wiring(NamedTuple):
    """Signed effects among `size` genes, of which the first `core` are the core."""

    size: int
    core: int
    sources: Ints
    targets: Ints
    effects: Floats


def core_periphery(
    genes: int = 100, core: int = 10, samples: int = 25, seed: int = 0
) -> SimulatedData:
    """One network and one time series from it. The core genes are the regulators."""
    random = np.random.default_rng(seed)
    wiring = grow_network(genes, core, random)
    is_core = np.arange(genes) < core
    names = shuffled_names(is_core, random)
    columns = [f"time{number}" for number in range(1, samples + 1)]
    edges = {"source": names[wiring.sources], "target": names[wiring.targets]}
    return SimulatedData(
        expression=pd.DataFrame(time_series(wiring, samples, random), names, columns).sort_index(),
        regulators=tuple(sorted(names[is_core])),
        true_edges=pd.DataFrame({**edges, "sign": np.sign(wiring.effects).astype(int)}),
    )


def grow_network(size: int, core: int, random: np.random.Generator) -> Wiring:
    """A random core; each further gene then joins earlier ones in proportion to their degree."""
    pairs = np.transpose(np.triu_indices(core, 1))
    pairs = pairs[random.random(len(pairs)) < _CORE_DENSITY]
    # A gene is listed once for each of its edges, so a uniform draw prefers the well connected.
    ends: list[int] = pairs.ravel().tolist()
    for newcomer, links in enumerate(random.poisson(_LINKS_PER_NEWCOMER, size - core), core):
        candidates = ends or range(core)
        for earlier in sorted(
            {candidates[at] for at in random.integers(len(candidates), size=links)}
        ):
            ends += (earlier, newcomer)
    older, newer = np.array(ends, np.int64).reshape(-1, 2).T
    forward = random.random(len(older)) < np.where(newer < core, 0.5, _TOWARDS_NEWCOMER)
    effects = random.choice(_STRENGTHS, len(older)) * random.choice((-1, 1), len(older))
    sources, targets = np.where(forward, (older, newer), (newer, older))
    return Wiring(size, core, sources, targets, effects)


def time_series(wiring: Wiring, samples: int, random: np.random.Generator) -> Floats:
    """Genes × samples of Y(t + 1) = Y(t) + A (Y(t) − 50) + noise, kept within 0 to 100."""
    levels = random.uniform(_FLOOR, _CEILING, wiring.size)
    recorded = np.empty((wiring.size, samples))
    for sample in range(samples):
        for _ in range(_STEPS_PER_SAMPLE):
            pushes = wiring.effects * (levels[wiring.sources] - _RESTING)
            levels += np.bincount(wiring.targets, pushes, wiring.size)
            levels += random.uniform(-_NOISE, _NOISE, wiring.size)
            levels.clip(_FLOOR, _CEILING, out=levels)
        recorded[:, sample] = levels
    return recorded

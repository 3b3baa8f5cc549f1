"""Simulated expression with planted modules, each driven by regulators."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genewire.model.arrays import Mask

REGULATORS_PER_MODULE = 3
_REGULATOR_COHERENCE = 0.95
_TARGET_CORRELATIONS = (0.55, 0.9)
_REPRESSED_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Simulation:
    """Simulated data and the truth behind it.

    Attributes
    ----------
    expression
        Genes × samples, on a log-like scale.
    regulators
        The genes that drive others.
    modules
        Each gene's planted module; 0 for noise.
    edges
        The true source, target and sign of each regulation.
    """

    expression: pd.DataFrame
    regulators: tuple[str, ...]
    modules: pd.Series
    edges: pd.DataFrame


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
        modules=pd.Series(modules, genes, name="module").sort_index(),
        edges=pd.DataFrame({"source": genes[sources], "target": genes[targets], "sign": signs}),
    )


def shuffled_names(is_regulator: Mask, random: np.random.Generator) -> "pd.Index[str]":
    """Numbered at random, so that no tie rule can read the truth from the names."""
    numbers = np.char.zfill((random.permutation(len(is_regulator)) + 1).astype(str), 4)
    return pd.Index(np.char.add(np.where(is_regulator, "TF", "G"), numbers), name="gene")


def falling_sizes(genes: int, modules: int) -> list[int]:
    """Sizes that fall evenly to a third of the largest, and leave a quarter of the genes out."""
    shares = np.linspace(3, 1, modules)
    return [int(size) for size in 0.75 * genes * shares / shares.sum()]

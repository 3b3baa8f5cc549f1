"""A scale-free network and its expression over time, as Chen et al. (2008) simulate them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Ints
from genewire.validation.planted import Simulation, shuffled_names

_CORE_DENSITY = 0.5
_LINKS_PER_NEWCOMER = 1.75
_TOWARDS_NEWCOMER = 0.8
_STRENGTHS = (0.05, 0.1, 0.15, 0.2)
_FLOOR, _RESTING, _CEILING = 0, 50, 100
_NOISE = 10
_STEPS_PER_SAMPLE = 5


class Wiring(NamedTuple):
    """Signed effects among `size` genes, of which the first `core` are the core."""

    size: int
    core: int
    sources: Ints
    targets: Ints
    effects: Floats


def core_periphery(
    genes: int = 100, core: int = 10, samples: int = 25, seed: int = 0
) -> Simulation:
    """One network and one time series from it. The core genes are the regulators."""
    random = np.random.default_rng(seed)
    wiring = grow_network(genes, core, random)
    is_core = np.arange(genes) < core
    names = shuffled_names(is_core, random)
    columns = [f"time{number}" for number in range(1, samples + 1)]
    edges = {"source": names[wiring.sources], "target": names[wiring.targets]}
    return Simulation(
        expression=pd.DataFrame(time_series(wiring, samples, random), names, columns).sort_index(),
        regulators=tuple(sorted(names[is_core])),
        modules=pd.Series(0, names, name="module").sort_index(),
        edges=pd.DataFrame({**edges, "sign": np.sign(wiring.effects).astype(int)}),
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

"""Telling modules from the groups that independent genes form by chance.

With few samples, or skewed values, clustering finds modules in pure noise. Such a module's
eigengene is followed by hardly more genes than would follow it after each gene is shuffled. The
excess is measured by the statistic of Berk and Jones (1979), on ranks, which no outlier can sway.
"""

import math
from collections.abc import Sequence

import numpy as np

from genewire.association.ranks import centred_ranks, levels_of
from genewire.compute.rows import unit_rows
from genewire.model.arrays import Floats, Floats32, Ints, Mask
from genewire.model.labels import members_by_module, number_by_size
from genewire.model.messages import Journal, a_few, counted
from genewire.modules.eigengenes import Eigengenes

_FEWEST_SHUFFLES, _FEWEST_SHUFFLED_GENES = 4, 5000

_EXCESS, _EXCESS_PER_SAMPLE = 10, 1.5
"""Fitting an eigengene gains some excess for each of its free values. This bounds what modules
gain in simulated noise: normal, skewed, heavy-tailed or counts, with 4 to 50 samples."""


def judge_against_chance(
    labels: Ints, tables: Sequence[Eigengenes], dissolve: bool, journal: Journal
) -> Ints:
    """Dissolve the modules that chance explains in every table, or else only warn of them."""
    modules = members_by_module(labels)
    if not modules:
        return labels
    verdicts = [by_chance(table.values, table.of(list(modules.values()))) for table in tables]
    weak = np.array(list(modules))[np.all(verdicts, axis=0)]
    if len(weak) == 0:
        return labels
    samples = max(table.values.shape[1] for table in tables)
    cause = f"independent genes form such groups by chance in {samples} samples"
    if not dissolve:
        message = f"Do not rely on module {a_few(weak)}: {cause}."
        journal.warn("chance_modules", weak.tolist(), message, "--drop-chance")
        return labels
    affected = np.isin(labels, weak)
    message = (
        f"Dissolved {len(weak)} of {counted(len(modules), 'module')} "
        f"({counted(int(affected.sum()), 'gene')}): {cause}."
    )
    journal.decide("chance_modules", len(weak), message, "--no-drop-chance")
    return number_by_size(np.where(affected, 0, labels))


def by_chance(values: Floats, eigengenes: Floats) -> Mask:
    """For each eigengene, whether noise could give it as large a following among the genes."""
    bound: float = _EXCESS + _EXCESS_PER_SAMPLE * (values.shape[1] - 2)
    return _excess(values, eigengenes) < bound


def _excess(values: Floats, eigengenes: Floats) -> Floats:
    genes, profiles = _unit_ranks(values), _unit_ranks(eigengenes)
    n, samples = genes.shape
    random = np.random.default_rng(0)
    shuffles = max(_FEWEST_SHUFFLES, _FEWEST_SHUFFLED_GENES // n)
    copies = (random.permuted(genes, axis=1) for _ in range(shuffles))
    shuffled = np.sort(np.hstack([np.abs(profiles @ copy.T) for copy in copies]))
    observed = np.sort(np.abs(profiles @ genes.T))[:, ::-1].astype(float)

    # By eigengene and k: the chance that one gene does as well as the k-th best. Rounding must
    # not break the ties of ranks. Beyond the best shuffled gene, the normal theory's bound serves.
    below = [np.searchsorted(*pair) for pair in zip(shuffled, observed - 1e-5, strict=True)]
    tail = 1 - np.array(below) / shuffled.shape[1]
    same_order = 2 / math.factorial(min(samples, 100))
    bound = np.maximum(1 - observed**2, 0) ** (samples / 2 - 1) + same_order
    chance = np.where(tail > 0, tail, np.minimum(bound, 1 / shuffled.shape[1]))
    share = np.arange(1, n + 1) / (n + 1)
    chance = np.minimum(chance, share)
    divergence = share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
    excess: Floats = n * divergence.max(axis=1)
    return excess


def _unit_ranks(values: Floats) -> Floats32:
    return unit_rows(centred_ranks(levels_of(values))).astype(np.float32)

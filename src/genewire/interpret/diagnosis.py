"""What shapes the table as a whole, and why it may give no modules or one giant module."""

from shlex import quote
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.interpret.statistics import f_test
from genewire.interpret.terms import Term
from genewire.model.arrays import Ints
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.preparation.structure import Components

_DOMINANT_SHARE, _DOMINANT_OVER_NOISE = 0.3, 1.5
_LIKE_NOISE = 1.1
_FOLLOWS = 0.5
_FEW_SAMPLES = 15
_GIANT_SHARE = 0.5


class Cause(NamedTuple):
    """A possible reason for a poor outcome, in a few words, and what to try."""

    reason: str
    remedy: str


def component_table(components: Components, traits: list[Term]) -> pd.DataFrame:
    """Each component's share, and the trait that explains most of it beyond chance."""
    count = len(components.shares)
    explained, followed = np.zeros(count), np.full(count, None, object)
    for name, kind, present, model in traits:
        if kind != "level" and (fit := f_test(components.scores[present], model)) is not None:
            adjusted_r2 = 1 - (1 - fit.cor**2) * (1 + fit.df1 / fit.df2)
            share = adjusted_r2 * present.mean()
            followed[share > explained] = name.partition("=")[0] if kind == "binary" else name
            explained = np.maximum(explained, share)
    names = pd.Index([f"PC{number + 1}" for number in range(count)], name="component")
    columns = {"variance": components.shares, "trait": followed, "explained": explained}
    return pd.DataFrame(columns, names).fillna({"trait": ""})


def examine(
    components: Components, table: pd.DataFrame, outliers: list[str], journal: Journal
) -> list[Cause]:
    """Warn of what could spoil the modules, before they are sought."""
    causes = []
    share, trait, explained = table.iloc[0]
    if share >= max(_DOMINANT_SHARE, _DOMINANT_OVER_NOISE * components.noise):
        reason = f"one component holds {share:.0%} of the genes' variance"
        if explained >= _FOLLOWS:
            reason += f" and follows {trait} (R² {explained:.2f})"
            remedy = f"--adjust {quote(trait)} if it is a nuisance, or analyse its groups apart"
            opening = f"The trait {trait} dominates"
        else:
            remedy = "--adjust for a batch, tissue or quality measure that PC1 follows"
            opening = "One pattern dominates"
        message = f"{opening}: {reason}. The largest modules will reflect it. Try {remedy}."
        journal.warn("dominant_component", trait if explained >= _FOLLOWS else None, message)
        causes.append(Cause(reason, remedy))
    elif share <= _LIKE_NOISE * components.noise:
        reason = "no pattern is stronger than in pure noise"
        causes.append(Cause(reason, "more samples, or samples that differ more"))
    if outliers:
        message = f"Far from all other samples, but kept: {a_few(outliers)}."
        journal.warn("outliers", outliers, message, "--drop-outliers")
        causes.append(Cause(f"some samples are outliers ({a_few(outliers, 3)})", "--drop-outliers"))
    if (samples := len(components.scores)) < _FEW_SAMPLES:
        reason = f"{counted(samples, 'sample')} are too few to tell correlation from chance"
        journal.warn("few_samples", samples, f"Weigh the modules with care: {reason}.")
        causes.append(Cause(reason, f"at least {_FEW_SAMPLES} samples"))
    return causes


def explain_outcome(labels: Ints, causes: list[Cause], journal: Journal) -> None:
    """Say why there are no modules, or one that holds most genes."""
    largest = np.bincount(labels)[1:].max(initial=0)
    if largest == 0:
        topic, outcome = "no_modules", "No modules were found"
        usual = Cause(
            "no group of genes is both large enough and closely enough tied",
            "a lower --power or --min-module-size",
        )
    elif largest > _GIANT_SHARE * len(labels):
        topic = "giant_module"
        outcome = f"One module holds {largest:,} of {counted(len(labels), 'gene')}"
        usual = Cause("most genes are closely tied", "a higher --power or --deep-split")
    else:
        return
    reasons = "; ".join(cause.reason for cause in causes or [usual])
    remedies = "; or ".join(cause.remedy for cause in [*causes, usual])
    journal.warn(topic, True, f"{outcome}: {reasons}. Try {remedies}.")

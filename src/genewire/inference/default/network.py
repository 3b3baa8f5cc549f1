"""The default network: weigh every pair, and keep the edges that stand out from noise."""

from typing import NamedTuple

import numpy as np

from genewire.inference.default.chosen import describe
from genewire.inference.default.confidence import (
    BINS,
    Confidence,
    count_shuffles,
    histogram,
    shuffled_histogram,
)
from genewire.inference.default.evidence import Evidence
from genewire.inference.edges import Edges
from genewire.inference.orientations import candidates, finish, room_for_both
from genewire.inference.problem import Problem
from genewire.inference.selection import Cut, Scored, choose_cut, select
from genewire.model.arrays import Ints, Singles
from genewire.model.wording import counted

_CONFIDENCE = 0.9
_HUB_TARGETS = 3
_HUB_POWER = 0.5


class _Scales(NamedTuple):
    """A weight is a strength times its regulator's hub factor, over its target's length.

    `hubs` is 2 × regulators: for the edges that are positive, and for those that are negative.
    """

    hubs: Singles
    lengths: Singles


class _Summary(NamedTuple):
    """Of a batch of targets. `leading` is each regulator's best few shares, by sign."""

    leading: Singles
    lengths: Singles
    strongest: Singles
    observed: Ints
    shuffled: Ints


def solve(problem: Problem) -> Edges:
    options, engine = problem.options, problem.engine
    evidence = Evidence.fit(problem, candidates(problem))
    _explain(evidence, problem)
    scales, confidence, strongest = _survey(evidence, problem)
    cut, least = choose_cut(problem, cuts_itself=True), np.float32(0)
    is_default = not (options.top or options.all or options.edge_threshold is not None)
    if is_default:
        least = confidence.least_support(_CONFIDENCE)
        cut = Cut(max(1, int((strongest >= least).sum())), cut.floor)
    shared, parts = (evidence, scales, least), evidence.batches()
    entries = select(_weigh, shared, parts, room_for_both(cut), engine, "Choosing edges")
    rows, cols, scores = entries
    hubs = scales.hubs[(scores < 0).astype(int), rows]
    plain, leads = describe(evidence, entries, engine)
    support = np.maximum(np.abs(scores) * scales.lengths[cols] / hubs, plain)
    edges = Edges(
        source=evidence.regulators[rows],
        target=cols,
        weight=np.abs(scores),
        sign=np.sign(scores).astype(np.int64),
        directed=leads,
        confidence=confidence.at(np.maximum(support, least)),  # whatever the rounding
    )
    edges = finish(edges, cut, problem)
    if is_default:
        _explain_cut(len(edges), problem)
    return edges


def _survey(evidence: Evidence, problem: Problem) -> tuple[_Scales, Confidence, Singles]:
    """The first pass. Its last value is each target's greatest support."""
    engine, genes = problem.engine, len(problem.values)
    leading = np.zeros((2, len(evidence.regulators), _HUB_TARGETS), np.float32)
    lengths, strongest = np.empty((2, genes), np.float32)
    observed, shuffled = np.zeros((2, BINS), np.int64)
    parts = evidence.batches()
    summaries = engine.map(_summarise, (evidence, problem.options.seed), parts)
    for batch, summary in engine.track(summaries, len(parts), "Weighing pairs"):
        leading = _best_few(np.concatenate([leading, summary.leading], axis=-1))
        lengths[batch], strongest[batch] = summary.lengths, summary.strongest
        observed += summary.observed
        shuffled += summary.shuffled
    scales = _Scales(leading.mean(axis=-1) ** np.float32(_HUB_POWER), lengths)
    return scales, Confidence.of(observed, shuffled, count_shuffles(genes)), strongest


def _summarise(shared: tuple[Evidence, int], batch: slice) -> _Summary:
    evidence, seed = shared
    rows, own = evidence.targets(batch), evidence.places[batch]
    signed, lengths = evidence.strengths(rows, own)
    support, shares = evidence.support(rows, own, signed), signed / lengths
    return _Summary(
        leading=_best_few(np.stack([shares, -shares])),
        lengths=lengths,
        strongest=support.max(axis=0),
        observed=histogram(support),
        shuffled=shuffled_histogram(evidence, rows, (seed, batch.start)),
    )


def _best_few(shares: Singles) -> Singles:
    return np.sort(shares)[..., -_HUB_TARGETS:].copy()


def _weigh(shared: tuple[Evidence, _Scales, np.float32], item: tuple[slice, float]) -> Scored:
    (evidence, scales, least), (batch, floor) = shared, item
    rows, own = evidence.targets(batch), evidence.places[batch]
    signed, lengths = evidence.strengths(rows, own)
    if least:
        signed *= evidence.support(rows, own, signed) >= least
    signed /= lengths
    signed *= np.where(signed > 0, *scales.hubs[:, :, None])
    return Scored.within(signed, 0, batch.start, floor)


def _explain(evidence: Evidence, problem: Problem) -> None:
    samples, used = evidence.samples, ["expression levels"]
    if evidence.changes is not None:
        used.append(counted(len(evidence.steps.earlier), "time step"))
    if evidence.knockouts is not None:
        perturbed = np.intersect1d(evidence.knockouts.genes, evidence.regulators)
        used.append(counted(len(perturbed), "perturbed regulator"))
    message = f"Edges rest on {', '.join(used)}."
    if samples.effective < 0.9 * len(samples.weights):
        message += (
            f" Near copies share their weight, so the {len(samples.weights):,} samples count as "
            f"{samples.effective:,.0f}."
        )
    if np.isnan(problem.values).any():
        message += " For them, a missing value is replaced by its gene's mean."
    if not problem.is_regulator.any():
        message += " A list of --regulators would sharpen and direct them."
    found = {
        "effective_samples": round(samples.effective, 1),
        "penalty": round(evidence.penalty, 2),
        "saturating_curve": samples.has_zero,
        "shared_outliers": samples.share_outliers,
    }
    problem.journal.decide("evidence", found, message)


def _explain_cut(kept: int, problem: Problem) -> None:
    if kept:
        message = (
            f"Kept the best {counted(kept, 'edge')} of confidence {_CONFIDENCE:g} or more, about "
            "one for each gene that has any. Confidence measures association, not regulation."
        )
        problem.journal.decide("edge_cut", kept, message, "--top, --all")
    else:
        message = (
            "No edge stands out from shuffled data, so none was kept. More samples or a list of "
            "regulators would help; --top gives the best edges all the same."
        )
        problem.journal.warn("edge_cut", kept, message, "--top, --all")

"""The default network: weigh every pair, and keep the edges that stand out from noise.

An edge's confidence comes from the same evidence, computed for shuffled targets.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from genewire.inference.default.evidence import Evidence, describe_chosen
from genewire.inference.default.regression import NO_REGULATOR
from genewire.inference.edges import Edges
from genewire.inference.problem import Cut, Problem, Scored, select
from genewire.model.arrays import Floats, Floats32, Ints
from genewire.model.messages import counted

_SHUFFLED_TARGETS = 2048
"""A smaller table is shuffled several times, to give this many."""

_MOST_SHUFFLES = 64
_DROPPED_BITS = 17
"""A float32 without them keeps 6 bits of its fraction: 64 bins to each doubling."""

BINS = 2 ** (31 - _DROPPED_BITS)

_CONFIDENCE = 0.9
_HUB_TARGETS = 3
_HUB_POWER = 0.5


def count_shuffles(genes: int) -> int:
    return min(_MOST_SHUFFLES, -(-_SHUFFLED_TARGETS // genes))


def histogram(support: Floats32) -> Ints:
    return np.bincount(_bins(support).ravel(), minlength=BINS)


def shuffled_histogram(evidence: Evidence, rows: Floats, seed: tuple[int, ...]) -> Ints:
    """The support that these targets reach when each is shuffled, over all shuffles.

    A shuffled outlier lands in some regulator's extreme sample, and looks like the response to
    a knockout. So normal values stand in for the targets where outliers are known not to be noise:
    if there were perturbations, or if genes share their outliers.
    """
    random, counts = np.random.default_rng(seed), np.zeros(BINS, np.int64)
    is_signal = evidence.samples.share_outliers or evidence.knockouts is not None
    unlisted = np.full(len(rows), NO_REGULATOR)
    for _ in range(count_shuffles(len(evidence.values))):
        shuffled = random.permuted(normal_like(rows, random) if is_signal else rows, axis=1)
        strengths = evidence.strengths(shuffled, unlisted).signed
        counts += histogram(evidence.support(shuffled, unlisted, strengths))
    return counts


def normal_like(rows: Floats, random: np.random.Generator) -> Floats:
    """Sorted normal draws, tied as each row is, so that a rarely seen gene stays one."""
    ordered, draws = np.sort(rows), np.sort(random.standard_normal(rows.shape))
    is_first = np.ones(rows.shape, bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_first)
    ties = np.diff(starts, append=rows.size)
    tied: Floats = np.repeat(np.add.reduceat(draws.ravel(), starts) / ties, ties)
    return tied.reshape(rows.shape)


@dataclass(frozen=True)
class Confidence:
    """For each bin of support, 1 − q: q is the least false discovery rate of a list holding it."""

    by_bin: Floats

    @classmethod
    def of(cls, observed: Ints, shuffled: Ints, shuffles: int) -> Self:
        found, by_chance = (np.cumsum(counts[::-1])[::-1] for counts in (observed, shuffled))
        rates = np.minimum(1, (by_chance + 1) / shuffles / np.maximum(found, 1))
        return cls(np.round(1 - np.minimum.accumulate(np.where(found > 0, rates, 1)), 4))

    def at(self, support: Floats32) -> Floats:
        return self.by_bin[_bins(support)]

    def least_support(self, confidence: float) -> np.float32:
        """The least support that has this confidence; infinite if none has."""
        first = np.searchsorted(self.by_bin, confidence)
        if first == BINS:
            return np.float32(np.inf)
        return np.int32(first << _DROPPED_BITS).view(np.float32)


def _bins(support: Floats32) -> Ints:
    """Positive floats sort as their bits do."""
    return np.right_shift(support.view(np.int32), _DROPPED_BITS, dtype=np.int64)


class _Scales(NamedTuple):
    """A weight is a strength times its regulator's hub factor, over its target's length.

    `hubs` is 2 × regulators: for the edges that are positive, and for those that are negative.
    """

    hubs: Floats32
    lengths: Floats32


class _Summary(NamedTuple):
    """Of a batch of targets. `leading` is each regulator's best few shares, by sign."""

    leading: Floats32
    lengths: Floats32
    strongest: Floats32
    observed: Ints
    shuffled: Ints


def solve(problem: Problem) -> Edges:
    options, engine = problem.options, problem.engine
    evidence = Evidence.fit(problem, np.flatnonzero(problem.can_regulate))
    _explain(evidence, problem)
    scales, confidence, strongest = _survey(evidence, problem)
    cut, least = problem.cut(cuts_itself=True), np.float32(0)
    is_default = not (options.top or options.all or options.edge_threshold is not None)
    if is_default:
        least = confidence.least_support(_CONFIDENCE)
        cut = Cut(max(1, int((strongest >= least).sum())), cut.floor)
    shared, parts = (evidence, scales, least), evidence.batches()
    entries = select(_weigh, shared, parts, cut.for_both(), engine, "Choosing edges")
    rows, cols, scores = entries
    hubs = scales.hubs[(scores < 0).astype(int), rows]
    plain, leads = describe_chosen(evidence, entries, engine)
    support = np.maximum(np.abs(scores) * scales.lengths[cols] / hubs, plain)
    edges = Edges(
        source=evidence.regulators[rows],
        target=cols,
        weight=np.abs(scores),
        sign=np.sign(scores).astype(np.int64),
        directed=leads,
        confidence=confidence.at(np.maximum(support, least)),  # whatever the rounding
    )
    edges = problem.finish(edges, cut)
    if is_default:
        _explain_cut(len(edges), problem)
    return edges


def _survey(evidence: Evidence, problem: Problem) -> tuple[_Scales, Confidence, Floats32]:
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


def _best_few(shares: Floats32) -> Floats32:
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

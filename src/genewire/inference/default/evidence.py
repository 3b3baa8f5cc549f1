"""The evidence that each regulator acts on each target: from levels, time and perturbations."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from genewire.association.timeline import Steps
from genewire.compute.engine import Engine
from genewire.compute.rows import filled_rows, weighted_unit_rows
from genewire.inference.default.regression import (
    NO_REGULATOR,
    Knockouts,
    Ridge,
    Samples,
    batch_size,
    batches,
    choose_penalty,
    even_weights,
    response_curves,
    squared_correlations,
    survey_samples,
)
from genewire.inference.problem import Problem, Scored
from genewire.model.arrays import Floats, Floats32, Ints, Mask
from genewire.model.messages import counted

_CURVES = 3
_PROBES = 512
"""The most targets that are looked at to choose the penalty."""

_FEWEST_STEPS = 5
_STEP_WEIGHT = 2
"""A step in time counts for this many samples."""

_NOISE_LENGTH = 10
"""About the strongest evidence that noise gives a target. It keeps noise from being scaled up."""

_CLEAR = 2**2
"""The squared z-score from which a response or a lead in time counts."""


class Strengths(NamedTuple):
    """`signed` is regulators × targets. A target's column is divided by its entry in `lengths`."""

    signed: Floats32
    lengths: Floats32


@dataclass(frozen=True)
class Evidence:
    """The fitted regressions.

    `places` gives each gene's row among the `regulators`, and `curves` their first response curve.
    """

    values: Floats
    regulators: Ints
    places: Ints
    samples: Samples
    curves: Floats32
    penalty: float
    levels: Ridge
    steps: Steps
    changes: Ridge | None
    knockouts: Knockouts | None

    @classmethod
    def fit(cls, problem: Problem, regulators: Ints) -> Self:
        values, steps, engine = problem.values, problem.steps, problem.engine
        genes, count = values.shape
        timed = len(steps.earlier) >= _FEWEST_STEPS
        _require_memory(len(regulators), count, 1 + timed, engine)
        places = np.full(genes, NO_REGULATOR)
        places[regulators] = np.arange(len(regulators))
        samples = survey_samples(values, problem.options.seed, engine)
        now = _Regressors(values, regulators, slice(None), samples.weights, samples.has_zero)
        curves, probes = _all_curves(now, engine), slice(None, None, -(-genes // _PROBES))
        first, targets = (
            curves[:, 0].copy(),
            weighted_unit_rows(filled_rows(values[probes]), samples.weights),
        )
        penalty = choose_penalty(squared_correlations(first, targets, places[probes]))
        levels, changes, knockouts = Ridge.fit(curves, penalty, engine), None, None
        if timed:
            before = now._replace(columns=steps.earlier, weights=even_weights(len(steps.earlier)))
            changes = Ridge.fit(_all_curves(before, engine), penalty, engine)
        if len(problem.perturbed[0]):
            knockouts = Knockouts.of(*problem.perturbed, count)
        return cls(
            values, regulators, places, samples, first, penalty, levels, steps, changes, knockouts
        )

    def batches(self) -> list[slice]:
        return batches(len(self.values), len(self.regulators))

    def targets(self, batch: slice) -> Floats:
        rows = filled_rows(self.values[batch])
        if self.knockouts is not None:
            self.knockouts.undo(rows, batch)
        return rows

    def strengths(self, rows: Floats, own: Ints) -> Strengths:
        """For these targets, whose `places` are `own`."""
        effective = self.samples.effective
        coefficients = self.levels.coefficients(weighted_unit_rows(rows, self.samples.weights), own)
        strengths, signs = effective * _mean_square(coefficients), coefficients.sum(axis=1)
        if self.changes is not None:
            share = _STEP_WEIGHT * len(self.steps.earlier) / rows.shape[1]
            coefficients = self.changes.coefficients(self._unforeseen(rows), own)
            strengths += share * effective * _mean_square(coefficients)
            signs += share * coefficients.sum(axis=1)
        lengths = np.sqrt(np.einsum("rt,rt->t", strengths, strengths) + _NOISE_LENGTH**2)
        if self.knockouts is not None:
            perturbed, responses = self._responses(self.knockouts, rows)
            strengths[perturbed] *= np.sqrt((1 + responses) / 2)
            strengths[perturbed] += responses / _CURVES
        return Strengths(np.copysign(strengths, signs, out=strengths), lengths)

    def support(self, rows: Floats, own: Ints, strengths: Floats32) -> Floats32:
        """What confidence rests on: the strength or, if more, the plain correlation's evidence.

        Regulators that move together share their strength, which leaves each less than noise has.
        """
        plain = self.plain(rows, own)
        return np.maximum(plain, np.abs(strengths), out=plain)

    def plain(self, rows: Floats, own: Ints) -> Floats32:
        """Regulators × targets: the squared z-score of the correlation with the first curve."""
        squares = squared_correlations(
            self.curves, weighted_unit_rows(rows, self.samples.weights), own
        )
        squares *= self.samples.effective
        return squares

    def precedence(self, rows: Floats, own: Ints) -> Floats32:
        """Regulators × targets: the squared z-score of the evidence that has a direction."""
        squares = np.zeros((len(self.regulators), len(rows)), np.float32)
        if self.changes is not None:
            coefficients = self.changes.coefficients(self._unforeseen(rows), own)
            squares += len(self.steps.earlier) * _mean_square(coefficients)
        if self.knockouts is not None:
            perturbed, responses = self._responses(self.knockouts, rows)
            squares[perturbed] = np.maximum(squares[perturbed], responses)
        return squares

    def _unforeseen(self, rows: Floats) -> Floats32:
        """Each target after a step, less what its own level before the step predicts."""
        weights = even_weights(len(self.steps.earlier))
        before, after = (weighted_unit_rows(rows[:, columns], weights) for columns in self.steps)
        rest = after - before * np.einsum("ij,ij->i", before, after)[:, None]
        # Of a gene that foretells itself exactly only rounding is left, which must stay small.
        lengths = np.maximum(np.linalg.norm(rest, axis=1, keepdims=True), 1e-3)
        return np.asarray(rest / lengths, np.float32)

    def _responses(self, knockouts: Knockouts, rows: Floats) -> tuple[Ints, Floats32]:
        genes, responses = knockouts.responses(rows)
        listed = self.places[genes] != NO_REGULATOR
        return self.places[genes[listed]], responses[listed]


class _Regressors(NamedTuple):
    values: Floats
    regulators: Ints
    columns: Ints | slice
    weights: Floats
    has_zero: bool


def _all_curves(regressors: _Regressors, engine: Engine) -> Floats32:
    parts = engine.map(_curves, regressors, batches(len(regressors.regulators)))
    return np.concatenate([curves for _, curves in parts])


def _curves(regressors: _Regressors, batch: slice) -> Floats32:
    values, regulators, columns, weights, has_zero = regressors
    return response_curves(filled_rows(values[regulators[batch]])[:, columns], weights, has_zero)


def _mean_square(coefficients: Floats32) -> Floats32:
    squares: Floats32 = np.einsum("rct,rct->rt", coefficients, coefficients)
    squares /= coefficients.shape[1]
    return squares


def _require_memory(regulators: int, samples: int, regressions: int, engine: Engine) -> None:
    per_task = batch_size(regulators) * (48 * regulators + 80 * samples)
    nbytes = regressions * Ridge.nbytes(_CURVES * regulators, samples) + engine.threads * per_task
    purpose = f"Regressing on {counted(regulators, 'possible regulator')} in {samples:,} samples"
    engine.require(nbytes, purpose)


def describe_chosen(evidence: Evidence, entries: Scored, engine: Engine) -> tuple[Floats32, Mask]:
    """Each entry's plain evidence, and whether perturbation or time shows its direction.

    The entries must come batch by batch, as `select` leaves them.
    """
    parts = evidence.batches()
    ends = np.searchsorted(entries.cols, [batch.stop for batch in parts[:-1]])
    items = zip(parts, np.split(entries.rows, ends), np.split(entries.cols, ends), strict=True)
    plain, leads = zip(
        *(found for _, found in engine.map(_describe_chosen, evidence, items)), strict=True
    )
    return np.concatenate(plain), np.concatenate(leads)


def _describe_chosen(evidence: Evidence, item: tuple[slice, Ints, Ints]) -> tuple[Floats32, Mask]:
    batch, regulators, targets = item
    cells = regulators, targets - batch.start
    rows, own = evidence.targets(batch), evidence.places[batch]
    return evidence.plain(rows, own)[cells], evidence.precedence(rows, own)[cells] >= _CLEAR

"""ARACNE (Margolin et al. 2006): a pair goes if a third gene is more strongly tied to both.

For each gene, third genes are tried from its strongest partner down, and a pair leaves the search
as soon as it is settled. Most are settled by the first few, so the work is close to n², not n³.
"""

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.inference.edges import Edges
from genewire.inference.measured import MeasuredPairs, panel_batches, source_panel
from genewire.inference.problem import Problem
from genewire.inference.selection import Cut, Scored, choose_cut, select
from genewire.model.arrays import Ints, Singles


def solve(problem: Problem) -> Edges:
    pairs, cut = (
        MeasuredPairs(problem, regulators_first=True),
        choose_cut(problem, cuts_itself=True),
    )
    panel = source_panel(pairs.matrix, pairs.sources, problem.engine)
    return pairs.edges(*aracne(panel, problem.options.tolerance or 0, cut, problem.engine))


def aracne(panel: Singles, tolerance: float, cut: Cut, engine: Engine) -> Scored:
    """The pairs for which no source is tied to both genes by more than `tolerance` above theirs."""
    parts = panel_batches(len(panel), panel.shape[1], engine)
    return select(_survivors, (panel, float(tolerance)), parts, cut, engine, "ARACNE")


def _survivors(shared: tuple[Singles, float], work: tuple[slice, float]) -> Scored:
    (panel, tolerance), (rows, floor) = shared, work
    thirds = np.argsort(-np.abs(panel[rows, : len(panel)]), axis=1)
    kept = np.zeros_like(panel[rows])
    _keep_direct_pairs(panel, rows.start, thirds, tolerance, floor, kept)
    return Scored.within(kept, rows.start, 0, floor)


@kernel
def _keep_direct_pairs(
    panel: Singles, top: int, thirds: Ints, tolerance: float, floor: float, kept: Singles
) -> None:
    unsettled = np.empty(panel.shape[1], np.uint32)
    for position in range(len(kept)):
        row, count = panel[top + position], 0
        for other in range(top + position + 1, len(row)):
            unsettled[count] = other
            count += abs(row[other]) >= floor
        # The gene itself is among the thirds with strength 0, which settles all that remain.
        for third in thirds[position]:
            to_gene, to_others, remaining = abs(row[third]), panel[third], 0
            for partner in unsettled[:count]:
                needed = abs(row[partner]) + tolerance
                if to_gene <= needed:
                    kept[position, partner] = row[partner]
                else:
                    unsettled[remaining] = partner
                    remaining += abs(to_others[partner]) <= needed
            count = remaining
            if count == 0:
                break

"""A measure on one expression matrix: settling it, timing it, and all its values as a table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genewire.association.catalogue import PEARSON, Measure
from genewire.association.options import MeasureOptions, TimeOptions
from genewire.association.timeline import Lagged, Profiles, find_timeline
from genewire.compute.gathering import leading_rows, require_whole, whole_rows
from genewire.compute.tiles import Tile
from genewire.compute.workspace import Cost, Workspace, best_seconds
from genewire.model.arrays import Floats
from genewire.model.expression import Prepared
from genewire.model.messages import Journal, counted
from genewire.model.results.analysis import Association

_FEW_VALUES = 10**5
"""With fewer, every measure is too quick to be worth timing."""


def settle_measure(
    options: MeasureOptions, values: Floats, journal: Journal, usual: Measure = PEARSON
) -> Measure:
    """The one measure for all of these genes, and for any part of them."""
    measure = options.chosen(usual)
    if options.pearson_fallback != "all":
        return measure
    from genewire.association.correlation import Bicor

    flat = int(Bicor(values, 1, fall_back=True).lacks_spread.sum())
    if not flat:
        return measure
    message = (
        "Pearson correlation takes the place of bicor, since the median absolute deviation is 0 "
        f"in {counted(flat, 'gene')}."
    )
    journal.decide("pearson_fallback", flat, message, "--pearson-fallback")
    return replace(PEARSON, settings=measure.settings)


def association_matrix(
    data: Prepared, options: MeasureOptions, time_series: TimeOptions, work: Workspace
) -> Association:
    """The measure in input order. Genes set aside keep their place, as NaN."""
    genes, journal = data.given.genes, work.journal
    seconds, _ = time_a_pair(options.chosen(), data.analysed.values)
    pairs = len(data.analysed.genes) ** 2 / 2
    work.announce(Cost(seconds * pairs / work.engine.threads, 4 * len(genes) ** 2))
    require_whole(len(genes), work.engine)
    position = data.analysed.genes.get_indexer(genes)
    aside = position < 0
    values = np.where(aside[:, None], 0, data.analysed.values[position])
    if time_series.compares_in_time:
        timeline = find_timeline(time_series, data, journal)
        values = Profiles.of(values, timeline, time_series.segments, time_series.lag).values
    measure = settle_measure(options, values, journal)
    engine = work.engine.with_tiles_up_to(measure.largest_tile(values.shape[1]))
    with journal.stage("association"):
        tiled, label = measure.prepare(values), "Measuring pairs"
        if time_series.lag:
            matrix = whole_rows(Lagged(tiled), slice(0, len(genes)), engine, label)
        else:
            matrix = leading_rows(tiled, len(genes), engine, label)
            np.fill_diagonal(matrix, 0 if measure.in_nats else 1)
        matrix[aside] = matrix[:, aside] = np.nan
    return Association(matrix=pd.DataFrame(matrix, genes.rename("gene"), genes, copy=False))


def time_a_pair(measure: Measure, values: Floats) -> tuple[float, bool]:
    """One thread's seconds, on genes from all over the matrix; and whether blocks are costly."""
    if values.size < _FEW_VALUES:
        return 0, False
    side = min(len(values) // 2, 256, measure.largest_tile(values.shape[1]) // 2 or 1)
    matrix = measure.prepare(values[np.linspace(0, len(values) - 1, 2 * side).astype(int)])
    tile = Tile(slice(0, side), slice(side, 2 * side))
    return best_seconds(lambda: matrix.block(tile), tries=2) / side**2, matrix.costly

"""The measure held whole, for the methods that weigh a pair against third genes."""

import numpy as np

from genewire.compute.engine import Engine, read_block
from genewire.compute.tiles import TiledMatrix, spans
from genewire.model.arrays import Singles
from genewire.model.wording import counted


def source_panel(measure: TiledMatrix, sources: int, engine: Engine) -> Singles:
    """The first `sources` rows: exactly symmetric where square, with a zero diagonal."""
    purpose = f"Comparing {counted(sources, 'gene')} with {measure.size:,}"
    engine.require(4 * sources * measure.size, purpose)
    panel = np.zeros((sources, measure.size), np.float32)
    tiles = [tile for tile in engine.tiles(measure.size) if tile.rows.start < sources]
    blocks = engine.map(read_block, measure, tiles)
    for tile, block in engine.track(blocks, len(tiles), "Measuring pairs"):
        block = tile.each_pair_once(block)
        for (rows, cols), values in ((tile, block), (tile[::-1], block.T)):
            part = panel[rows, cols]
            part += values[: len(part)]
    return panel


def batches(genes: int, width: int, engine: Engine) -> list[slice]:
    """Runs of genes whose rows, `width` long, together take about as much memory as a tile."""
    return spans(genes, max(1, engine.tile_size**2 // width))

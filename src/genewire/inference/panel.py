"""The measure held whole, for the methods that weigh a pair against third genes."""

from genewire.compute.dense import leading_rows
from genewire.compute.engine import Engine
from genewire.compute.tiles import TiledMatrix, spans
from genewire.model.arrays import Singles
from genewire.model.wording import counted


def source_panel(measure: TiledMatrix, sources: int, engine: Engine) -> Singles:
    """The first `sources` rows: exactly symmetric where square, with a zero diagonal."""
    purpose = f"Comparing {counted(sources, 'gene')} with {measure.size:,}"
    engine.require(4 * sources * measure.size, purpose)
    return leading_rows(measure, sources, engine, "Measuring pairs")


def batches(genes: int, width: int, engine: Engine) -> list[slice]:
    """Runs of genes whose rows, `width` long, together take about as much memory as a tile."""
    return spans(genes, max(1, engine.tile_size**2 // width))

"""The functions that read a table and compute nothing."""

from genewire.api.keywords import takes
from genewire.model.expression import AnyExpression
from genewire.model.record import Journal
from genewire.reading.expression import Source, read_source
from genewire.reading.options import ReadOptions


@takes(ReadOptions)
def read(expression: Source, options: ReadOptions) -> AnyExpression:
    """Read a path, DataFrame, array or AnnData, without filtering or transforming it."""
    return read_source(expression, options, Journal())

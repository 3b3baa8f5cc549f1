"""The functions that read a table and compute nothing."""

from genewire.api.keywords import takes
from genewire.io.expression import Source, read_source
from genewire.io.options import ReadOptions
from genewire.model.expression import AnyExpression
from genewire.model.record import Journal


@takes(ReadOptions)
def read(expression: Source, options: ReadOptions) -> AnyExpression:
    """Read a path, DataFrame, array or AnnData, without filtering or transforming it."""
    return read_source(expression, options, Journal())

"""The result of `inspect`."""

from dataclasses import dataclass

import pandas as pd

from genewire.model.results.base import Result
from genewire.model.wording import counted, duration


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Inspection(Result):
    """What a run would analyse, and its cost. ``record.decisions`` says how that came about.

    Attributes
    ----------
    genes
        Every gene that was read: whether it is `analysed`, then its annotation.
    samples
        Likewise for every sample, with its traits.
    preview
        The prepared values of the first few genes and samples.
    seconds, memory
        A rough estimate of a run's time on this machine, and of its peak memory in bytes.
    """

    genes: pd.DataFrame
    samples: pd.DataFrame
    preview: pd.DataFrame
    seconds: float
    memory: int

    def summary(self) -> list[str]:
        genes, samples = (int(table["analysed"].sum()) for table in (self.genes, self.samples))
        return [
            f"A run would analyse {counted(genes, 'gene')} × {counted(samples, 'sample')}:",
            *self.preview.rename_axis(None).to_string(float_format="{:.4g}".format).splitlines(),
            f"Expect about {duration(self.seconds)} and {self.memory / 10**9:,.1f} GB of memory.",
        ]

    def __repr__(self) -> str:
        decided = [decision.message for decision in self.record.decisions]
        return "\n  ".join([f"Inspection({', '.join(self.tables)})", *decided, *self.summary()])

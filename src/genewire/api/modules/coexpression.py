"""The co-expression network of a table, with its power settled."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.job import Job
from genewire.api.modules.graph import most_connected
from genewire.api.modules.options import DetectionOptions
from genewire.association.options import MeasureOptions
from genewire.compute.checkpoints import Arrays, Parts, digest
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import TiledMatrix
from genewire.model.arrays import Ints
from genewire.modules.detection import measure_overlap, measure_pairs
from genewire.topology.adjacency import Adjacency, connectivity
from genewire.topology.options import OverlapOptions
from genewire.topology.soft_threshold import choose_power, scan_powers


class Coexpression:
    """A `Graph`. With `finds_modules` false, the powers are scanned only to choose one."""

    def __init__(
        self, data: Data, options: DetectionOptions, job: Job[Any], finds_modules: bool = True
    ) -> None:
        self.data, self.options = data, options
        self.measure = options.chosen_measure().bounded()
        job.engine.limit_tiles(self.measure.largest_tile(len(data.analysed.samples)))
        self.scan: pd.DataFrame | None = None
        self._pairs: TiledMatrix | None = None
        if finds_modules or (options.power is None and options.threshold is None):
            self._scan_powers(job)
        if options.most_connected and options.most_connected < len(data.analysed.genes):
            self._select(options.most_connected, job)
        self.given, self.source = data.given.genes, data.given.source
        self.genes = self.data.analysed.genes
        if not finds_modules:
            self.release()

    def adjacency(self, genes: Ints) -> TiledMatrix:
        return Adjacency(self.measure.prepare(self.data.analysed.values[genes]), self.options)

    described = adjacency

    def overlap(self, engine: Engine, parts: Parts) -> Stored:
        return measure_overlap(self._all_pairs(engine), self.options, engine, parts)

    def fingerprint(self) -> str:
        options = replace(self.options, measure=self.measure.name)
        declared = (*fields(MeasureOptions), *fields(OverlapOptions))
        settings = [getattr(options, field.name) for field in declared]
        return digest([*settings, self.data.analysed.genes.tolist()], [self.data.analysed.values])

    def release(self) -> None:
        """Free the memory of the whole network's measure."""
        self._pairs = None

    def _all_pairs(self, engine: Engine) -> TiledMatrix:
        if self._pairs is None:
            self._pairs = measure_pairs(self.data.analysed.values, self.measure, engine)
        return self._pairs

    def _scan_powers(self, job: Job[Any]) -> None:
        options, samples = self.options, len(self.data.analysed.samples)

        def scan() -> Arrays:
            fits = scan_powers(self._all_pairs(job.engine), options.network_type, job.engine)
            return {"fits": fits.to_records()}

        with job.journal.stage("power_scan"):
            fits = job.checkpoints.once("power_scan", self.fingerprint, scan)["fits"]
            self.scan = pd.DataFrame(fits).set_index("power")
        if options.power is None and options.threshold is None:
            power = choose_power(self.scan, samples, options.network_type, job.journal)
            self.options = replace(options, power=power)

    def _select(self, count: int, job: Job[Any]) -> None:
        analysed = self.data.analysed
        with job.journal.stage("selection"):
            degree = connectivity(Adjacency(self._all_pairs(job.engine), self.options), job.engine)
        kept = most_connected(degree, count, job.journal)
        self.data = replace(
            self.data, analysed=analysed.take(kept, np.arange(len(analysed.samples)))
        )
        self.release()

# Written by scripts/write_keywords.py from the declared options. Do not edit.

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from genewire.model.messages import Observer
from genewire.model.options import ByGene, Frame

class _Read(TypedDict, total=False):
    genes_in: str | None
    annotation: str | Sequence[str] | None
    header: bool | None
    decimal: str | None
    sheet: str | None
    layer: str | None
    cell_counts: int | None
    gene_map: Path | str | None
    gene_ids: str | None
    duplicates: str | None

class _Prepare(TypedDict, total=False):
    samples: Path | str | Frame | None
    sample_column: str | None
    transform: str
    min_count: float | None
    adjust: str | Sequence[str] | None
    drop_outliers: bool
    top_genes: int | None
    pool_by: str | Sequence[str] | None
    metacells: int | None

class _Measure(TypedDict, total=False):
    measure: str | None
    max_p_outliers: float | None
    pearson_fallback: str | None
    bins: int | None

class _Adjacency(TypedDict, total=False):
    power: float | None
    threshold: float | None
    network_type: str
    most_connected: int | None

class _Compute(TypedDict, total=False):
    threads: int | None
    memory: str | float | None
    scratch: Path | str | None
    scheduler: str | object | None

class _Message(TypedDict, total=False):
    quiet: bool
    observer: Observer | None

class _Time(TypedDict, total=False):
    segments: bool
    lag: int
    time: str | None
    series: str | None

class _Job(TypedDict, total=False):
    output: Path | str | None

class _Preservation(TypedDict, total=False):
    permutations: int
    max_module_size: int
    power: float | None
    seed: int

class _Reference(TypedDict, total=False):
    reference: Path | Any
    reference_samples: Path | Any

class _Agreement(TypedDict, total=False):
    consensus_quantile: float
    calibrate: bool

class _Tom(TypedDict, total=False):
    overlap_type: str
    overlap_denominator: str

class _Cut(TypedDict, total=False):
    tree_cut: str
    min_module_size: int | None
    deep_split: int
    cut_height: float
    relative_cut_height: float | None
    max_core_scatter: float | None
    min_gap: float | None
    min_split_height: float
    max_abs_core_scatter: float | None
    min_abs_gap: float | None
    min_abs_split_height: float | None
    pam: bool
    pam_respects_tree: bool
    pam_small_groups: bool
    pam_medoids: bool
    max_pam_distance: float | None

class _Refine(TypedDict, total=False):
    refine: bool | None
    min_core_kme: float
    min_core_kme_size: float | None
    min_kme_to_stay: float
    reassign_threshold: float
    merge_height: float
    drop_chance: bool | None

class _Scoring(TypedDict, total=False):
    directed: bool | None
    pairs: str
    genes: Path | str | Iterable[str] | None
    top: int | None
    gene_sets: Path | str | Mapping[str, Iterable[str]] | None

class _Module(TypedDict, total=False):
    module_method: str
    recut: Path | str | Any

class _Concept(TypedDict, total=False):
    pair_concepts: str | int | Sequence[int | str] | None

class _GivenNetwork(TypedDict, total=False):
    network: Path | str | Any
    concepts_of: str | None

class _Interpret(TypedDict, total=False):
    traits: str | Sequence[str] | None
    formula: str | None
    subject: str | None
    gene_sets: Path | str | Mapping[str, Iterable[str]] | None
    ontology: Path | str | None
    min_set_size: int
    hub_count: int

class _Edge(TypedDict, total=False):
    method: str
    regulators: Path | str | Collection[str] | None
    perturbations: Path | str | Frame | None
    top: int | None
    all: bool
    edge_threshold: float | None
    neighbours: int | None
    regulator_neighbours: int | None
    neighbourhoods: Path | str | ByGene | None
    direction: str | None
    alpha: float | None
    tolerance: float | None
    seed: int

class _FigureKeywords(TypedDict, total=False):
    module: str | int | None
    concept: str | None
    degree: str | None
    show: str | None
    top: int | None
    theta: str | float | Path | Any
    bins: int | None

class _Simulation(TypedDict, total=False):
    model: str
    genes: int | None
    samples: int | None
    core: int | None
    modules: int | None
    seed: int

class _Resample(TypedDict, total=False):
    resamples: int
    fraction: float
    seed: int

class AdjacencyKeywords(_Read, _Prepare, _Measure, _Adjacency, _Compute, _Message, total=False): ...

class AssociateKeywords(_Read, _Prepare, _Measure, _Time, _Job, _Compute, _Message, total=False): ...

class CompareKeywords(_Preservation, _Reference, _Read, _Prepare, _Job, _Compute, _Message, total=False): ...

class ConsensusKeywords(_Agreement, _Read, _Prepare, _Measure, _Tom, _Cut, _Refine, _Job, _Compute, _Message, total=False):
    power: float | None
    threshold: float | None
    network_type: str
    module_method: str

class EvaluateKeywords(_Scoring, _Job, _Compute, _Message, total=False): ...

class ExportKeywords(_Message, total=False):
    to: str | None
    top: int | None
    module: str | int | None
    output: Path | str | None

class FindModulesKeywords(_Read, _Prepare, _Measure, _Adjacency, _Module, _Tom, _Cut, _Refine, _Concept, _GivenNetwork, _Interpret, _Job, _Compute, _Message, total=False): ...

class InferKeywords(_Read, _Prepare, _Measure, _Edge, _Time, _Job, _Compute, _Message, total=False):
    threshold: float | None

class InspectKeywords(_Read, _Prepare, _Measure, _Edge, _Time, _Adjacency, _Module, _Tom, _Cut, _Refine, _Concept, _Interpret, _Job, _Compute, _Message, total=False): ...

class NetworkConceptsKeywords(_Read, _Prepare, _Measure, _Adjacency, _Module, _Tom, _Cut, _Refine, _Concept, _GivenNetwork, _Job, _Compute, _Message, total=False):
    modules: Path | str | ByGene | Any
    whole: bool

class PickSoftThresholdKeywords(_Read, _Prepare, _Measure, _Job, _Compute, _Message, total=False):
    network_type: str

class PrepareKeywords(_Read, _Prepare, _Compute, _Message, total=False): ...

class ReadKeywords(_Read, _Message, total=False): ...

class RunKeywords(_Read, _Prepare, _Measure, _Edge, _Time, _Adjacency, _Module, _Tom, _Cut, _Refine, _Concept, _Interpret, _Job, _Compute, _Message, total=False):
    example: bool

class SaveFigureKeywords(_FigureKeywords, _Message, total=False):
    figure: str | None
    dpi: int
    output: Path | str | None

class SimulateKeywords(_Simulation, _Job, _Compute, _Message, total=False): ...

class StabilityKeywords(_Resample, _Reference, _Job, _Compute, _Message, total=False): ...

class TomKeywords(_Read, _Prepare, _Measure, _Adjacency, _Tom, _Compute, _Message, total=False): ...

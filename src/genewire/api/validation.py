"""Data with a known answer, and a network's scores against the truth."""

from typing import TYPE_CHECKING, Unpack

from genewire.api.job import start
from genewire.api.options import EvaluateOptions, SimulateOptions
from genewire.api.signatures import takes
from genewire.model.options import Idle
from genewire.model.results.checks import Evaluation, SimulatedData, Simulation
from genewire.reading.networks import GivenEdges
from genewire.validation.simulation import planted_modules, simulate_data

if TYPE_CHECKING:
    from genewire.keywords import EvaluateKeywords, SimulateKeywords


def example(seed: int = 0) -> Simulation:
    """Simulate a small study with a known answer: 600 genes × 80 samples, in 5 modules.

    Parameters
    ----------
    seed : int, default 0
        Seed of the random draws.

    Returns
    -------
    Simulation
        The `expression` matrix, its 15 `regulators`, and the true `modules` and `edges`.

    Examples
    --------
    >>> gw.example().expression.shape
    (600, 80)
    """
    return planted_modules(seed=seed)


@takes(SimulateOptions)
def simulate(**keywords: Unpack[SimulateKeywords]) -> SimulatedData:
    """Simulate an expression matrix whose regulators, edges and modules are known.

    Returns
    -------
    SimulatedData
        The `expression` matrix, its `regulators` and its `true_edges`.

    Examples
    --------
    >>> gw.simulate(genes=50, samples=30).expression.shape
    (50, 30)

    References
    ----------
    Chen G, Larsen P, Almasri E, Dai Y (2008). Rank-based edge reconstruction for scale-free genetic
    regulatory networks. BMC Bioinformatics 9:75.
    """
    options = SimulateOptions.of(keywords)
    with start("simulate", SimulatedData, options) as job:
        with job.journal.stage("simulating"):
            data = simulate_data(options.simulation, job.engine)
        return job.finish(data)


@takes(EvaluateOptions)
def evaluate(
    edges: GivenEdges, truth: GivenEdges | None = None, **keywords: Unpack[EvaluateKeywords]
) -> Evaluation:
    """Score a network: against the true one, by its genes' common sets, and as a power law.

    Parameters
    ----------
    edges : path, DataFrame, array, sparse matrix or Result
        The inferred network, as an edge list or a matrix.
    truth : the same, optional
        The true or published network.

    Returns
    -------
    Evaluation
        Its `metrics`, such as AUPR and MCC, each beside its mean by chance.

    Examples
    --------
    >>> example = gw.example()
    >>> network = gw.infer(example.expression, regulators=example.regulators)
    >>> aupr = gw.evaluate(network, example.edges).metrics.loc["aupr"]
    >>> bool(aupr["value"] > 10 * aupr["chance"])
    True

    References
    ----------
    Marbach D et al. (2012). Wisdom of crowds for robust gene network inference. Nature Methods
    9:796.
    """
    from genewire.validation.evaluation import score_network  # SciPy is slow to import

    options = EvaluateOptions.of(
        keywords, [Idle(["pairs"], "needs a true network")] if truth is None else []
    )
    with start("evaluate", Evaluation, options, edges=edges, truth=truth) as job:
        return job.finish(score_network(edges, truth, options.scoring, job.journal))

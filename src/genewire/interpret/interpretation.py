"""What the modules mean, and why there may be none or one giant module.

One step comes before the heavy work, and one after it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from shlex import quote
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.compute.workspace import Workspace
from genewire.interpret.enrichment import SetsToTest, enrichment, read_sets, sets_to_test
from genewire.interpret.options import InterpretOptions
from genewire.interpret.statistics import f_test
from genewire.interpret.traits import Term, TraitPlan, gene_significance, module_traits, plan_traits
from genewire.model.arrays import Ints
from genewire.model.expression import Prepared
from genewire.model.messages import Journal, a_few, counted
from genewire.model.results.analysis import Interpretation, Modules
from genewire.preparation.structure import (
    OUTLIER_SCORE,
    Components,
    outlier_scores,
    principal_components,
)
from genewire.reading.gene_sets import GeneSets
from genewire.topology.graph import Graph

_DOMINANT_SHARE, _DOMINANT_OVER_NOISE = 0.3, 1.5
_LIKE_NOISE = 1.1
_FOLLOWS = 0.5
_FEW_SAMPLES = 15
_GIANT_SHARE = 0.5


class Cause(NamedTuple):
    """A possible reason for a poor outcome, in a few words, and what to try."""

    reason: str
    remedy: str


def component_table(components: Components, traits: list[Term]) -> pd.DataFrame:
    """Each component's share, and the trait that explains most of it beyond chance."""
    count = len(components.shares)
    explained, followed = np.zeros(count), np.full(count, None, object)
    for name, kind, present, model in traits:
        if kind != "level" and (fit := f_test(components.scores[present], model)) is not None:
            adjusted_r2 = 1 - (1 - fit.cor**2) * (1 + fit.df1 / fit.df2)
            share = adjusted_r2 * present.mean()
            followed[share > explained] = name.partition("=")[0] if kind == "binary" else name
            explained = np.maximum(explained, share)
    names = pd.Index([f"PC{number + 1}" for number in range(count)], name="component")
    columns = {"variance": components.shares, "trait": followed, "explained": explained}
    return pd.DataFrame(columns, names).fillna({"trait": ""})


def examine(
    components: Components, table: pd.DataFrame, outliers: list[str], journal: Journal
) -> list[Cause]:
    """Warn of what could spoil the modules, before they are sought."""
    causes = []
    share, trait, explained = table.iloc[0]
    if share >= max(_DOMINANT_SHARE, _DOMINANT_OVER_NOISE * components.noise):
        reason = f"one component holds {share:.0%} of the genes' variance"
        if explained >= _FOLLOWS:
            reason += f" and follows {trait} (R² {explained:.2f})"
            remedy = f"--adjust {quote(trait)} if it is a nuisance, or analyse its groups apart"
            opening = f"The trait {trait} dominates"
        else:
            remedy = "--adjust for a batch, tissue or quality measure that PC1 follows"
            opening = "One pattern dominates"
        message = f"{opening}: {reason}. The largest modules will reflect it. Try {remedy}."
        journal.warn("dominant_component", trait if explained >= _FOLLOWS else None, message)
        causes.append(Cause(reason, remedy))
    elif share <= _LIKE_NOISE * components.noise:
        reason = "no pattern is stronger than in pure noise"
        causes.append(Cause(reason, "more samples, or samples that differ more"))
    if outliers:
        message = f"Far from all other samples, but kept: {a_few(outliers)}."
        journal.warn("outliers", outliers, message, "--drop-outliers")
        causes.append(Cause(f"some samples are outliers ({a_few(outliers, 3)})", "--drop-outliers"))
    if (samples := len(components.scores)) < _FEW_SAMPLES:
        reason = f"{counted(samples, 'sample')} are too few to tell correlation from chance"
        journal.warn("few_samples", samples, f"Weigh the modules with care: {reason}.")
        causes.append(Cause(reason, f"at least {_FEW_SAMPLES} samples"))
    return causes


def explain_outcome(labels: Ints, causes: Sequence[Cause], journal: Journal) -> None:
    """Say why there are no modules, or one that holds most genes."""
    largest = np.bincount(labels)[1:].max(initial=0)
    if largest == 0:
        topic, outcome = "no_modules", "No modules were found"
        usual = Cause(
            "no group of genes is both large enough and closely enough correlated",
            "a lower --power or --min-module-size",
        )
    elif largest > _GIANT_SHARE * len(labels):
        topic = "giant_module"
        outcome = f"One module holds {largest:,} of {counted(len(labels), 'gene')}"
        usual = Cause("most genes are closely correlated", "a higher --power or --deep-split")
    else:
        return
    reasons = "; ".join(cause.reason for cause in causes or [usual])
    remedies = "; or ".join(cause.remedy for cause in [*causes, usual])
    journal.warn(topic, True, f"{outcome}: {reasons}. Try {remedies}.")


@dataclass(frozen=True, eq=False)
class InterpretationPlan:
    """What has been read, checked and learnt before the modules are known.

    Attributes
    ----------
    sets, testable
        The gene sets as they were read; and among the genes of the network, once those are known.
    causes
        What could spoil the modules.
    of_samples
        The tables that describe the samples alone.
    """

    options: InterpretOptions
    sets: GeneSets | None
    testable: SetsToTest | None = None
    traits: TraitPlan | None = None
    causes: Sequence[Cause] = ()
    of_samples: Interpretation = field(default_factory=Interpretation)

    def within(self, graph: Graph, journal: Journal) -> InterpretationPlan:
        """With the network's genes as the background of the gene sets, unless that is settled."""
        if self.sets is None or self.testable is not None:
            return self
        about = next((network.analysed.gene_annotation for network in graph.coexpression), None)
        testable = sets_to_test(self.sets, graph.genes, about, self.options.min_set_size, journal)
        return replace(self, testable=testable)


def plan_interpretation(
    data: Prepared | None, options: InterpretOptions, journal: Journal, genes_are_settled: bool
) -> InterpretationPlan:
    """Read and check all that interpretation needs. A given network has no `data`."""
    with journal.stage("samples"):
        sets = None if options.gene_sets is None else read_sets(options, journal)
        plan = InterpretationPlan(options, sets)
        if data is None:
            return plan
        analysed = data.analysed
        traits = plan_traits(data.traits.loc[analysed.samples], data.adjusted, options, journal)
        if sets is not None:  # among genes yet to be selected, only to find the user's mistakes
            told, about = journal if genes_are_settled else Journal(), analysed.gene_annotation
            testable = sets_to_test(sets, analysed.genes, about, options.min_set_size, told)
            plan = replace(plan, testable=testable if genes_are_settled else None)
        components = principal_components(analysed)
        followed = component_table(components, traits.alone)
        scores = pd.DataFrame(components.scores, analysed.samples, followed.index.tolist())
        samples = _sample_table(data, scores)
        outliers = samples.index[samples["outlier"] & samples["analysed"]].tolist()
        causes = examine(components, followed, outliers, journal)
    of_samples = Interpretation(samples=samples, components=followed)
    return replace(plan, traits=traits, causes=causes, of_samples=of_samples)


def interpreted(found: Modules, graph: Graph, plan: InterpretationPlan, work: Workspace) -> Modules:
    """The modules with their hub genes, traits and enrichment. A poor outcome is explained."""
    labels = found.modules["module"].loc[graph.genes].to_numpy(np.int64)
    explain_outcome(labels, plan.causes, work.journal)
    with work.journal.stage("interpretation"):
        meaning = replace(plan.of_samples, hubs=hub_table(found.modules, plan.options.hub_count))
        if plan.testable is not None and labels.any():
            meaning = replace(meaning, enrichment=enrichment(plan.testable, labels))
        if found.eigengenes is not None and plan.traits and plan.traits.terms:
            analysed = graph.coexpression[0].analysed
            by_gene = gene_significance(plan.traits, analysed, work.engine)
            meaning = replace(meaning, gene_significance=by_gene.reindex(found.modules.index))
            if len(numbers := np.unique(labels[labels != 0])):
                profiles = found.eigengenes.loc[analysed.samples, [f"ME{n}" for n in numbers]]
                tests = module_traits(plan.traits, profiles.to_numpy(float), numbers)
                meaning = replace(meaning, traits=tests)
    return replace(found, interpretation=meaning)


def hub_table(modules: pd.DataFrame, count: int) -> pd.DataFrame:
    """By the size of kME or, in a given network, by connectivity; ties go by identifier."""
    by = "kme" if "kme" in modules and modules["kme"].notna().any() else "connectivity"
    members = modules.loc[modules["module"] != 0, ["module", by]].sort_index()
    members = members.sort_values(by, key=abs, ascending=False, kind="stable")
    hubs = members.groupby("module").head(count).sort_values("module", kind="stable")
    hubs = hubs.rename_axis("gene").reset_index()
    hubs["rank"] = hubs.groupby("module").cumcount() + 1
    hubs = hubs[["module", "rank", "gene", by]]
    return hubs.join(modules.filter(["symbol"]).astype(str), on="gene")


def _sample_table(data: Prepared, scores: pd.DataFrame) -> pd.DataFrame:
    samples = data.given.samples
    outlying = data.outlier_scores
    if outlying is None:
        outlying = outlier_scores(data.analysed)
    outlying = outlying.reindex(samples)
    own = {
        "analysed": samples.isin(data.analysed.samples),
        "outlier_score": outlying,
        "outlier": outlying > OUTLIER_SCORE,
    }
    table = pd.DataFrame(own, samples).join(scores)
    traits = data.traits.rename(columns={name: f"{name}_trait" for name in ["sample", *table]})
    return table.join(traits).rename_axis("sample")

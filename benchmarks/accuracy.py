"""Accuracy of the default network on known networks, beside its peers."""

import argparse
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from unittest.mock import patch

import numpy as np
import pandas as pd

import genewire as gw
from accuracy_sets import Case, held_out_sets, score_pairs, subtilis, tuning_sets
from genewire.inference.default import evidence, network, regression
from measuring import describe_machine

Sets = Iterable[tuple[str, list[Case]]]

TIMED_TARGETS = 400


def infer(case: Case, method: str, **options: object) -> pd.DataFrame:
    if method == "grnboost2":
        from accuracy_boosting import boosted_edges

        edges = boosted_edges(case)
        return edges if options.get("all") else edges.nlargest(len(case.expression), "weight")
    extras = case.extras if method == "auto" else {}
    given = {"regulators": case.regulators, "genes_in": "rows"}
    return gw.infer(case.expression, method=method, **given, **extras, **options).edges


def weights_of(edges: pd.DataFrame, case: Case) -> np.ndarray:
    """Sources × targets. An undirected edge that is listed once counts both ways."""
    weights = case.matrix(edges, edges["weight"])
    if "directed" not in edges:
        return weights
    undirected = edges[~edges["directed"]]
    return np.where(weights > 0, weights, case.matrix(undirected, undirected["weight"]).T)


def ranking(case: Case, method: str) -> dict[str, float]:
    """The areas under the curves of the whole directed list."""
    is_true = case.matrix(case.truth) > 0
    scored, weights = case.scored(is_true), weights_of(infer(case, method, all=True), case)
    scores = score_pairs(weights[scored], is_true[scored])
    return {"chance": is_true[scored].mean(), "aupr": scores["aupr"], "auroc": scores["auroc"]}


def default_cut(case: Case, method: str) -> float:
    """MCC of the edges kept by default; over unordered pairs unless regulators are listed."""
    is_true, kept = case.matrix(case.truth) > 0, weights_of(infer(case, method), case) > 0
    scored = case.scored(is_true)
    if case.regulators is None:
        is_true, kept, scored = is_true | is_true.T, kept | kept.T, np.triu(scored)
    return np.nan_to_num(score_pairs(kept[scored].astype(float), is_true[scored])["mcc"])


def compare(title: str, sets: Sets, methods: list[str]) -> None:
    print_header([f"{title}: AUPR / AUROC / MCC", "Chance AUPR", *methods])
    for name, cases in sets:
        cells = []
        for method in methods:
            mean = pd.DataFrame([ranking(case, method) for case in cases]).mean()
            mcc = np.mean([default_cut(case, method) for case in cases])
            cells.append(f"{mean['aupr']:.3f} / {mean['auroc']:.3f} / {mcc:.3f}")
        print_row([name, f"{mean['chance']:.3f}", *cells])


def ablations() -> dict[str, AbstractContextManager]:
    curves, survey = regression.response_curves, regression.survey_samples

    def with_curves(changed):
        return patch.object(evidence, "response_curves", changed)

    def unweighted(values, *rest):
        return survey(values, *rest)._replace(weights=regression.even_weights(values.shape[1]))

    return {
        "The whole method": nullcontext(),
        "No sample weights": patch.object(evidence, "survey_samples", unweighted),
        "No saturation": with_curves(lambda rows, weights, _: curves(rows, weights, False)),
        "The first curve alone": with_curves(lambda *given: curves(*given)[:, :1].copy()),
        "Correlation in place of regression": patch.object(
            evidence, "choose_penalty", lambda *_: 1e6
        ),
        "A penalty that ignores noise": patch.object(regression, "_MOST_NOISE", 1),
        "No scaling by target": patch.object(evidence, "_NOISE_LENGTH", 1e6),
        "No hub factor": patch.object(network, "_HUB_POWER", 0),
    }


def ablate(sets: Sets) -> None:
    plain = {name: cases for name, cases in sets if not cases[0].extras}
    print_header(["AUPR", *plain])
    for label, change in ablations().items():
        with change:
            means = [np.mean([ranking(c, "auto")["aupr"] for c in cs]) for cs in plain.values()]
        print_row([label, *(f"{mean:.3f}" for mean in means)])


def compare_times() -> None:
    from accuracy_boosting import VERSION, boosting_seconds

    case, seconds = subtilis(), []
    for _ in range(3):
        start = time.process_time()
        infer(case, "auto", threads=1)
        seconds.append(time.process_time() - start)
    ours, theirs = np.median(seconds), boosting_seconds(case, TIMED_TARGETS)
    print(f"\n{describe_machine()}\nB. subtilis, CPU seconds on one core: auto {ours:.2f}")
    print(f"GRNBoost2 on {VERSION}, from {TIMED_TARGETS} targets: {theirs:.0f}")
    print(f"auto is {theirs / ours:.0f}× faster")


def print_header(names: list[str]) -> None:
    print()
    print_row(names)
    print("|---" * len(names) + "|")


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parts = ["tuning", "held-out", "ablation", "time"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--peers",
        nargs="*",
        default=["clr", "dcntc"],
        help="edge methods, or grnboost2; that takes minutes, and trees takes hours",
    )
    arguments = parser.parse_args()
    if "tuning" in arguments.parts:
        compare("Tuning sets", tuning_sets(), ["auto", *arguments.peers])
    if "held-out" in arguments.parts:
        compare("Held out", held_out_sets(), ["auto", *arguments.peers])
    if "ablation" in arguments.parts:
        ablate(tuning_sets())
    if "time" in arguments.parts:
        compare_times()


if __name__ == "__main__":
    main()

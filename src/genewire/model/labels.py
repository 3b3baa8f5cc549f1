"""Module labels: their numbering and their colours. Label 0 means unassigned."""

from collections.abc import Collection
from importlib.resources import files

import numpy as np

from genewire.model.arrays import Ints


def members_by_label(labels: Ints) -> dict[int, Ints]:
    """The positions that carry each label, 0 included, by rising label."""
    order = np.argsort(labels, kind="stable")
    present, starts = np.unique(labels[order], return_index=True)
    return dict(zip(present.tolist(), np.split(order, starts[1:]), strict=True))


def members_by_module(labels: Ints) -> dict[int, Ints]:
    """The same without the unassigned genes."""
    return {label: genes for label, genes in members_by_label(labels).items() if label}


def number_by_size(labels: Ints) -> Ints:
    """Renumber modules 1, 2, … by falling size; ties go to the lower label."""
    sizes = np.bincount(labels)[1:]
    return np.concatenate([[0], np.argsort(np.argsort(-sizes, kind="stable")) + 1])[labels]


def colors_of(labels: Collection[int]) -> list[str]:
    names = color_names(max(labels))
    return [names[label] for label in labels]


def color_names(highest_label: int) -> list[str]:
    """WGCNA's name for each label from 0. Past the last colour, names recur with a suffix."""
    colors = files(__package__).joinpath("colors.txt").read_text().split()
    rounds = (divmod(index, len(colors)) for index in range(highest_label))
    return ["grey", *(colors[color] + (f".{again}" if again else "") for again, color in rounds)]

"""From the table as it was read to the values that are analysed."""

import numpy as np

from genewire.model.expression import Expression
from genewire.model.record import Journal
from genewire.prepare.filtering import keep_detected, keep_usable
from genewire.prepare.options import PrepareOptions
from genewire.prepare.transform import choose_transform, transform


def prepare(given: Expression, options: PrepareOptions, journal: Journal) -> Expression:
    """The usable genes and samples, transformed, with genes sorted by identifier.

    Sorting means that the file's order cannot change a result, and that a tie which goes to the
    lower position goes to the earlier identifier.
    """
    by_name = np.argsort(given.genes.to_numpy(object))
    usable = keep_usable(given.take(by_name, np.arange(len(given.samples))), journal)
    choice = choose_transform(usable, options.transform, journal)
    if choice == "none":
        return usable
    if choice == "counts":
        usable = keep_detected(usable, journal)
    # Scaling can leave a gene constant, and an empty library without values.
    return keep_usable(transform(usable, choice), journal)

"""Tables that give each sample several times, such as in counts and in FPKM."""

import re

import numpy as np

from genewire.io.body import Body
from genewire.io.cells import text_of
from genewire.io.vocabulary import COUNT, QUANTITY
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few

_KIND = (
    r"(?P<kind>((raw|read|expected|norm(ali[sz]ed)?)[ _.]?)?counts?|reads|[fr]pkm|tpm|cpm"
    r"|raw|normali[sz]ed|^(norm|cov)(?=\.\D)|(lfq[ _.])?intensity|ibaq)"
)
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"(?P<sample>.+?)[ _.:(-]+{_KIND}\)?", rf"{_KIND}[ _.:-]+(?P<sample>.+)")
]


def choose_quantity(body: Body, given: str | None, journal: Journal) -> tuple[Body, list[str]]:
    """The columns of one quantity, counts if there are any, and the names of their samples."""
    names = body.names
    if all(name in QUANTITY for name in names) and any(name in COUNT for name in names):
        raise GenewireError(
            f"{body.table.source} holds one sample, as {a_few(names)}. Give the folder that has "
            "such a file for each sample, or a table that merges them."
        )
    kinds, samples = zip(*map(_kind_and_sample, names), strict=True)
    if body.is_row_of_words(0):  # TCGA's Firehose names the quantities in a second header
        words = [word.lower() for word in text_of(body.table.cells.iloc[0, body.columns])]
        kinds = tuple(words) if any(word in QUANTITY for word in words) else kinds
    found = list(dict.fromkeys(kinds))
    if len(found) == 1 or len(set(zip(kinds, samples, strict=True))) == len(set(samples)):
        return body, names
    usual = (kind for label in (COUNT, QUANTITY) for kind in found if kind in label)
    kind = next(usual, found[0]) if given is None else given.lower()
    if kind not in found:
        raise GenewireError(
            f"{body.table.source} has no columns of {given}. Give --layer one of: {a_few(found)}."
        )
    others = [other for other in found if other != kind]
    message = f"Each sample has several columns. Read its {kind}, and not its {a_few(others)}."
    journal.decide("layer", kind, message, "--layer")
    chosen = np.array(kinds) == kind
    return body.keep(chosen), np.array(samples, object)[chosen].tolist()


def _kind_and_sample(name: str) -> tuple[str, str]:
    match = next(filter(None, (pattern.fullmatch(name) for pattern in _PATTERNS)), None)
    return (match["kind"].lower(), match["sample"]) if match else ("values", name)

"""The names of samples: unique, and without the trappings of file names."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from genewire.io.vocabulary import loosely
from genewire.model.record import Journal
from genewire.model.wording import a_few

_ALIGNMENT = re.compile(r".+\.(bam|sam|cram)", re.IGNORECASE)
_ENDING = re.compile(r"\.\D|[_-]?(Aligned|ReadsPerGene)|[_-](sort|count|htseq|quant)")


def settle_sample_names(names: list[str], known: Collection[str], journal: Journal) -> list[str]:
    if all(map(_ALIGNMENT.fullmatch, names)) and len(set(names)) > 1:
        names = _named_after_files(names, known, journal)
    names = [name or f"S{number}" for number, name in enumerate(names, 1)]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        message = f"Samples that share a name got the suffixes .1, .2, …: {a_few(repeated)}."
        journal.decide("repeated_samples", repeated, message)
    return with_suffixes(names, repeated)


def with_suffixes(names: list[str], repeated: Collection[str]) -> list[str]:
    """The names, with a number after each but the first of those that are `repeated`."""
    taken, repeats, renamed = set(names), dict.fromkeys(repeated, 0), list(names)
    for position, name in enumerate(names):
        if name in repeats:
            while repeats[name] and renamed[position] in taken:
                renamed[position] = f"{name}.{repeats[name]}"
                repeats[name] += 1
            taken.add(renamed[position])
            repeats[name] = max(1, repeats[name])
    return renamed


def short_names(paths: Sequence[str]) -> list[str]:
    """What tells the paths apart: the file's name if that does, less the ending that all share."""
    parts = [re.split(r"[/\\]", path) for path in paths]
    for level in range(1, min(map(len, parts)) + 1):
        names = [path[-level] for path in parts]
        if len(set(names)) == len(set(paths)):
            return _without_shared_ending(names)
    return list(paths)


def _without_shared_ending(names: list[str]) -> list[str]:
    """Whole words only, and no number: ``wt_1`` and ``ko_1`` keep theirs."""
    names = [name.removesuffix(".gz") for name in names]
    endings = (names[0][start.start() :] for start in _ENDING.finditer(names[0]))
    shared = next((end for end in endings if all(name.endswith(end) for name in names)), "")
    return [name.removesuffix(shared) for name in names]


def _named_after_files(paths: list[str], known: Collection[str], journal: Journal) -> list[str]:
    """The shortest form of the names, unless the sample table uses another."""
    files = [re.split(r"[/\\]", path)[-1] for path in paths]
    forms = short_names(paths), [file.rpartition(".")[0] for file in files], files, paths
    wanted = set(map(loosely, known))
    names = max(forms, key=lambda form: len(wanted.intersection(map(loosely, form))))
    if names != paths:
        message = f"Samples are named after their files: {paths[0]} is {names[0]}."
        journal.decide("sample_names", names[0], message)
    return names

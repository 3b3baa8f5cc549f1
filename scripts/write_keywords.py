"""Write the stub through which type checkers know each public function's keywords.

Run it after adding or changing an option. A test fails while the stub is out of date.
"""

from collections import defaultdict
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import genewire
from genewire.api.signatures import OPTIONS
from genewire.model.options import Option, Options

STUB = Path(__file__).parents[1] / "src" / "genewire" / "keywords.pyi"

_HEAD = """\
# Written by scripts/write_keywords.py from the declared options. Do not edit.

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from genewire.model.messages import Observer
from genewire.model.options import ByGene, Frame
"""


def stub() -> str:
    """A class for each group that a function takes whole, and one for each function."""
    for name in genewire.__all__:
        getattr(genewire, name)  # importing a function declares its options
    groups: dict[str, str] = {}
    functions = []
    for function, options in sorted(OPTIONS.items()):
        by_group: dict[type[Options], list[Option]] = defaultdict(list)
        for option in options().by_name().values():
            by_group[option.group].append(option)
        bases, own = [], []
        for group, members in by_group.items():
            declared = [name for name, each in group().by_name().items() if each.group is group]
            if [member.name for member in members] == declared and group is not options:
                bases.append(name := "_" + group.__name__.removesuffix("Options"))
                groups[name] = _class(name, [], members)
            else:
                own += members
        functions.append(_class(function.title().replace("_", "") + "Keywords", bases, own))
    return "\n".join([_HEAD, *groups.values(), *functions])


def _class(name: str, bases: list[str], options: list[Option]) -> str:
    lines = "".join(f"\n    {option.name}: {_spelt(option.annotation)}" for option in options)
    return f"class {name}({', '.join(bases) or 'TypedDict'}, total=False):{lines or ' ...'}\n"


def _spelt(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), map(_spelt, get_args(annotation))
    if origin is UnionType:
        return " | ".join(arguments)
    if origin is not None:
        return f"{origin.__name__}[{', '.join(arguments)}]"
    return "None" if annotation is NoneType else annotation.__name__


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")

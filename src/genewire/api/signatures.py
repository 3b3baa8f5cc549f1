"""Shows a function's options, each declared once, in its signature and its docstring."""

import inspect
import textwrap
from annotationlib import Format
from collections.abc import Callable
from inspect import Parameter

from genewire.model.messages import in_keywords
from genewire.model.options import Option, Options

OPTIONS: dict[str, type[Options]] = {}
"""By the name of each public function that has been imported, the options that it takes."""

_RETURNS = "\nReturns\n-------\n"


def takes[Function: Callable[..., object]](
    options: type[Options],
) -> Callable[[Function], Function]:
    """Spell out a function's ``**keywords``: the main ones as Parameters, then the others."""

    def decorate(function: Function) -> Function:
        declared = options().by_name().values()
        own = inspect.signature(function, annotation_format=Format.FORWARDREF)
        *inputs, _ = own.parameters.values()
        keywords = (
            Parameter(
                each.name, Parameter.KEYWORD_ONLY, default=each.value, annotation=each.annotation
            )
            for each in declared
        )
        function.__signature__ = own.replace(parameters=[*inputs, *keywords])  # type: ignore[attr-defined]
        # Only a type checker can resolve the annotation of the keywords.
        annotations = {each.name: each.annotation for each in inputs}
        function.__annotations__ = annotations | {"return": own.return_annotation}
        main = "".join(_described(each) for each in declared if each.spec.tier == "main")
        others = "".join(_described(each) for each in declared if each.spec.tier != "main")
        heading = "" if inputs else "\nParameters\n----------\n"
        added = f"{heading}{main}\nOther Parameters\n----------------\n{others}{_RETURNS}"
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace(_RETURNS, added)
        OPTIONS[function.__name__] = options
        return function

    return decorate


def _described(option: Option) -> str:
    kinds = (
        "{" + ", ".join(map(repr, option.spec.choices)) + "}"
        if option.spec.choices
        else option.kinds
    )
    default = "optional" if option.value is None else f"default {option.value!r}"
    text = textwrap.fill(in_keywords(option.help).replace("|r|", "`|r|`"), 76)
    return f"{option.name} : {kinds}, {default}\n{textwrap.indent(text, '    ')}\n"

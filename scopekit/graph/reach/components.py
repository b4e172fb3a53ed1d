"""Find a component's definitions and uses by its name, without rendering the places that use it.

Invariant: a use counts whatever name it imports the component by, and a dependency's component of that name does not.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopekit.graph.interpret.values import ANY_PROPS, UNKNOWN, Field, Frame, Markup
from scopekit.graph.reach.callers import is_test
from scopekit.parsers.summary import Element, Function, Import, Name, Summary

if TYPE_CHECKING:
    from scopekit.graph.project import Graph


def definers(graph: Graph, name: str) -> list[str]:
    """The files that give this name to something of their own."""
    summaries = graph.index.summaries(path for path in graph.index.mentioning(name) if not is_test(path))
    return [path for path, summary in summaries.items() if _defines(summary, name)]


def _defines(summary: Summary, name: str) -> bool:
    bound = summary.bindings.get(name) or summary.exports.get(name)
    return (bound is not None and type(bound) is not Import) or any(each.name == name for each in summary.functions)


def uses(graph: Graph, label: str, homes: list[str]) -> Iterator[Markup]:
    """The sites of `<label>`. If `homes` is empty, the name is taken to be a dependency's."""
    index, resolver, name = graph.index, graph.resolver, label.rpartition(".")[2]
    default_homes = [path for path in homes if _is_default(index.summary(path), name)]
    paths = {*index.mentioning(name), *(importer for path in default_homes for importer in resolver.importers(path))}
    for path, summary in index.summaries(sorted(path for path in paths if not is_test(path))).items():
        labels = {label}
        for local, bound in summary.bindings.items():
            if type(bound) is Import and (local == label or bound.name in (name, "default", "*")):
                target = resolver.resolve(path, bound.specifier)
                if homes and target is None:
                    labels.discard(local)
                elif bound.name == name or (bound.name == "default" and target in default_homes):
                    labels.add(local)
                elif bound.name == "*" and target:
                    labels.add(f"{local}.{name}")
        yield from (_site(path, summary, each) for each in summary.elements if each.label in labels)


def uses_of(graph: Graph, path: str, unit: str) -> Iterator[Markup]:
    """Every element that calls what a file defines."""
    for spots in graph.callers.search(path, unit):
        for spot in (each for each in spots if each.is_tag):
            summary = graph.index.summary(spot.path)
            yield from (_site(spot.path, summary, each) for each in summary.elements if each.start == spot.start)


def _site(path: str, summary: Summary, element: Element) -> Markup:
    around = [each.name for each in summary.functions if each.start <= element.start < each.end and each.name]
    component = next((each for each in reversed(around) if each[0].isupper()), around[0] if around else "")
    return Markup(path, element, Field(UNKNOWN), ANY_PROPS, Frame(), component)


def inner_names(summary: Summary, name: str) -> set[str]:
    """The name, and those of the functions that it wraps, as in `const Chip = memo(PlainChip)`."""
    wrapped = [name]
    for outer in wrapped:
        wrapped += set(_names_in(summary.bindings.get(outer) or summary.exports.get(outer))).difference(wrapped)
    return {name, *(each.name for each in summary.functions if each.name in wrapped)}


def _is_default(summary: Summary, name: str) -> bool:
    exported = summary.exports.get("default")
    return exported.name == name if type(exported) is Function else name in _names_in(exported)


def _names_in(value: object) -> Iterator[str]:
    """Those that an expression uses, outside any function."""
    if type(value) is Name:
        yield value.name
    elif isinstance(value, tuple) and type(value) is not Function:
        for part in value:
            yield from _names_in(part)

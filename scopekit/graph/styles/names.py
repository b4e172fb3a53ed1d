"""Who may put a class or an attribute on an element, besides the markup that writes it.

Invariant: a name that the source does not spell out comes from a dependency or not at all. Names that arrive as data,
such as from a server, are not seen.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from scopekit.parsers.css.sheet import HOLE
from scopekit.parsers.dialects import DOCUMENT_SUFFIXES, STYLE_SUFFIXES

if TYPE_CHECKING:
    from scopekit.graph.project import Graph
    from scopekit.parsers.css.sheet import Rule

STATE = re.compile(r"active|open|selected|disabled|focus|show|current|checked|enter|exit|pending|dark|light|theme")
_CHANGES_CLASSES = re.compile(rb"classList|\.className\s*\+?=|(?:add|toggle)Class\b|(?:body|html)Attributes|<Helmet")
_COMPOSES = re.compile(r"""(.*?)(?:\s+from\s+(?:global|["']([^"']+)["']))?\s*""", re.DOTALL)
# Libraries whose classes do not say where they are from.
_UNPREFIXED = ("react-bootstrap", "reactstrap", "semantic-ui-react", "react-bulma-components", "@coreui/", "dash_boot")
_PREFIXES = {"antd": "ant", "primereact": "p", "react-quill": "ql", "@blueprintjs/": "bp", "@fullcalendar/": "fc"}
_SAY_NOTHING = {"react", "dom", "core", "components", "component", "root", "container", "wrapper"}

ModuleName = tuple[str, str]


@lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]?[a-z]+", name)) - _SAY_NOTHING


def _escaped(name: str) -> bytes:
    return re.escape(name.encode(errors="replace"))


def folded(name: str) -> str:
    return name.replace("-", "").lower()


class Names:
    """Lasts for one generation of the index."""

    def __init__(self, graph: Graph, rules_in: Callable[[str], list[Rule]]) -> None:
        self._index, self._resolver, self._rules_in = graph.index, graph.resolver, rules_in
        self._exported: dict[ModuleName, set[ModuleName]] = {}
        self._locals = cache(self._read_locals)
        self.writers = cache(self._writers)
        self.is_in_document = cache(self._is_in_document)
        self._quoters = cache(self._find_quoters)
        self.is_scripted = cache(self._is_scripted)

    def _writers(self, name: str) -> frozenset[str]:
        """The scripts and documents that spell a name."""
        whole = re.compile(rb"(?<![\w-])%s(?![\w-])" % _escaped(name))
        paths = (path for path in self._index.mentioning(name) if not path.endswith(STYLE_SUFFIXES))
        return frozenset(path for path in paths if whole.search(self._index.source(path)))

    def _is_scripted(self, name: str) -> bool:
        """Whether code that sets classes on the DOM itself spells this one."""
        return any(_CHANGES_CLASSES.search(self._index.source(path)) for path in self._quoters(name))

    def _find_quoters(self, name: str) -> frozenset[str]:
        """The files that have it in a string, alone or in a list of words."""
        quoted = re.compile(rb"""["'`](?:[\w:/ -]* )?%s(?: [\w:/ -]*)?["'`$]""" % _escaped(name))
        return frozenset(path for path in self.writers(name) if quoted.search(self._index.source(path)))

    def _is_in_document(self, attribute: str, name: str) -> bool:
        given = rb"""\b%s=["']?(?:[\w -]* )?%s(?![\w-])""" % (attribute.encode(), _escaped(name))
        documents = (path for path in self.writers(name) if path.endswith(DOCUMENT_SUFFIXES))
        return any(re.search(given, self._index.source(path)) for path in documents)

    def is_spelled_in(self, paths: Collection[str], name: str, as_string: bool = True) -> bool:
        text = name.encode(errors="replace")
        spellers = self._quoters if as_string else self.writers
        return any(text in self._index.source(path) for path in paths) and not spellers(name).isdisjoint(paths)

    def is_set_in_markup(self, attribute: str) -> bool:
        return any(f" {attribute}=".encode() in self._index.source(path) for path in self.writers(attribute))

    def importing(self, paths: Iterable[str], module: str) -> list[str]:
        resolve, summary = self._resolver.resolve, self._index.summary
        return [path for path in paths if any("css" in it and resolve(path, it) == module for it in summary(path).imports)]

    def suits_library(self, name: str, package: str, component: str) -> bool:
        """Whether a class looks like one that this component of a dependency makes."""
        own, words = _words(package), _words(name)
        if words & own and words - own and package.startswith(("@mui/", "@material-ui/", "@mantine/")):
            suits = bool((words - own) & _words(component)) or name.startswith("Mui-")
        else:
            prefix = next((prefix for start, prefix in _PREFIXES.items() if package.startswith(start)), HOLE)
            suits = (
                bool(words & (own | _words(component))) or name.startswith(prefix) or package.startswith(_UNPREFIXED)
            )
        return suits and (not self.writers(name) or name.startswith("Mui"))

    def exported(self, module: str, name: str) -> set[ModuleName]:
        """The classes that `styles[name]` gives, as (module, name). A global one has no module."""
        if (module, name) not in self._exported:
            known = self._locals(module)
            written = [name] if name in known or HOLE in name else [n for n in known if folded(n) == folded(name)]
            found = self._exported[module, name] = {(module, each) for each in written or [name]}
            for value in (value for each in written for value in known.get(each, ())):
                parts = _COMPOSES.fullmatch(value)
                assert parts
                origin = self._resolver.resolve(module, parts[2]) if parts[2] else module * (parts[1] == value.rstrip())
                for composed in parts[1].replace(",", " ").split():
                    found |= self.exported(origin, composed) if origin else {("", composed)}
        return self._exported[module, name]

    def _read_locals(self, module: str) -> dict[str, list[str]]:
        """A module's class names, each with what it `composes`."""
        known: dict[str, list[str]] = {}
        for rule in self._rules_in(module):
            composed = [each.value for each in rule.declarations if each.name == "composes"]
            for selector in rule.selectors:
                for name in re.findall(r"\.([\w-]+)", selector):
                    known.setdefault(name, []).extend(composed)
        return known

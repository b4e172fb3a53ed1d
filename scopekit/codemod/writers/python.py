"""The writer for Dash and FastHTML. LibCST finds the spans; nothing is reprinted."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import libcst as cst

from scopekit.codemod.plan.css_values import as_number, camel_name
from scopekit.codemod.plan.draft import Draft
from scopekit.codemod.strategies.system import property_of_key
from scopekit.codemod.writers import python_source as py
from scopekit.codemod.writers.base import Writer
from scopekit.codemod.writers.declarations import set_declaration
from scopekit.codemod.writers.placement import place, removable
from scopekit.codemod.writers.python_props import Helper
from scopekit.errors import Refused
from scopekit.parsers.python.frameworks import Vocabulary
from scopekit.parsers.python.idioms import POSITIONAL
from scopekit.parsers.python.syntax import calls_base, last_name, parse
from scopekit.parsers.summary import Array, Spread

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from scopekit.graph.interpret.values import Field

_HOLE = re.compile("\ue000(\\d+)\ue000")  # Stands for an f-string's expression while its CSS is edited.


class PythonWriter(Writer):
    def set_attribute(self, element: int, name: str, value: str) -> int:
        if written := self._keyword(element, name):
            self._replace(written.value, value)
            return py.span(self.draft, self._keyword(element, name) or written)[0]
        return self._add_keyword(element, name, py.string(self.draft, value))

    def add_classes(self, element: int, names: Sequence[str], attribute: str = "className") -> int:
        draft, written, added = self.draft, self._keyword(element, attribute), " ".join(names)
        if written is None:
            return self.set_attribute(element, attribute, added)
        last = written.value
        while isinstance(last, cst.ConcatenatedString):
            last = last.right
        if isinstance(last, py.String):
            start, end = py.content(draft, last)
            gap = " " if draft.source[start:end][-1:].strip() or (start == end and last is not written.value) else ""
            draft.insert(end, self.escape_within(start, end, gap + added))
            return end
        if isinstance(last, cst.List | cst.Tuple):
            return py.add_item(draft, last, last.elements, py.string(draft, added))
        start, end = py.span(draft, last)
        if not _is_text(last):
            raise Refused("computed-class", f"The classes at {draft.where(start)} may not be a string.")
        draft.splice(start, end, f"({py.text_of(draft, last)}) + {py.string(draft, ' ' + added)}")
        return start

    def set_style(
        self, element: int, name: str, value: str | None, *, last: bool = False, attribute: str = "style"
    ) -> int:
        draft, written, is_text = self.draft, self._keyword(element, attribute), self._vocabulary().is_fasthtml
        if written is None:
            if value is None:
                return element
            style = py.string(draft, f"{name}: {value}") if is_text else f"{{{self._entry(name, value)}}}"
            return self._add_keyword(element, attribute, style)
        old, (start, end) = written.value, py.span(draft, written.value)
        if isinstance(old, py.String):
            return self._set_declaration(old, name, value)
        if _entries(old) is not None:
            return self._set_entry(old, name, value, last)
        if value is None or is_text:
            raise Refused("computed-style", f"The style at {draft.where(start)} is not written out there.")
        draft.splice(start, end, f"{{{self._spread(old)}, {self._entry(name, value)}}}")
        return start

    def set_entry(self, entry: int, name: str, value: str | None, *, system: bool = False) -> int:
        tree = parse(self.draft.source)
        for node in tree.nodes:
            if any(tree.span(item)[0] == entry for item in _entries(node) or ()):
                return self._set_entry(node, name, value, False)
        raise self.cannot("edit this style")

    def set_text(self, element: int, text: str) -> int:
        draft, calls = self.draft, self._calls(element)
        content = [arg for call in calls for arg in call.args if not arg.keyword and not _is_attributes(arg)]
        if not self._vocabulary().is_fasthtml:
            content = content[:1] or list(filter(None, [self._keyword(element, "children")]))
        if len(content) > 1 or any(arg.star for arg in content):
            raise Refused("mixed-content", f"The content at {draft.where(element)} has several parts.")
        if content:
            return self._replace(content[0].value, text)
        if not calls[0].args:
            return py.add_item(draft, calls[0], (), py.string(draft, text))
        first = py.span(draft, calls[0].args[0])[0]
        draft.insert(first, f"{py.string(draft, text)},{draft.separator(first)}")
        return first

    def set_literal(self, start: int, end: int, text: str) -> int:
        tree = parse(self.draft.source)
        # The span also takes in whatever was written against its end, such as a new keyword.
        for node in reversed([node for node in tree.starting_at(start) if tree.span(node)[1] <= end]):
            if isinstance(node, cst.FormattedStringText):
                self.draft.splice(*tree.span(node), self.escape_within(start, end, text))
                return start
            if isinstance(node, cst.BaseString | cst.BaseNumber | cst.UnaryOperation):
                return self._replace(node, text)
        raise self.cannot("edit this value")

    def escape_within(self, start: int, end: int, text: str) -> str:
        tree = parse(self.draft.source)
        for node in tree.nodes:
            if isinstance(node, py.String) and tree.span(node)[0] <= start < tree.span(node)[1]:
                spelled = py.escaped(text, node.quote, node.prefix)
                if "r" not in node.prefix or "\\" not in spelled:
                    return spelled
        raise self.cannot(f"write {text!r} into this string")

    def passed_prop(self, element: int, attribute: str, function: int, given: Mapping[str, Field]) -> str | None:
        try:
            helper, call = Helper(self.draft, function), self._calls(element)[0]
        except Refused:
            return None
        vocabulary, written = self._vocabulary(), self._keyword(element, attribute)
        if written is None:
            return (
                attribute if attribute != "children" and helper.forwards(vocabulary.keyword(attribute), call) else None
            )
        listed = given[POSITIONAL].entry
        if listed is None or type(listed.value) is not Array or Spread in map(type, listed.value.items):
            return None
        name = helper.keyword_for(written.value, len(listed.value.items))
        return name and vocabulary.prop(name)

    def add_style_prop(self, element: int, attribute: str, function: int, names: Sequence[str]) -> str:
        draft, written = self.draft, self._keyword(element, attribute)
        name = Helper(draft, function).free_name(names)
        if written is None:
            self._add_keyword(element, attribute, name)
        elif self._vocabulary().is_fasthtml:
            raise Refused("no-pass-through", f"The element at {draft.where(element)} sets its style itself.")
        elif isinstance(old := written.value, cst.Dict):
            py.add_item(draft, old, old.elements, f"**({name} or {{}})")
        else:
            draft.splice(*py.span(draft, old), f"{{{self._spread(old)}, **({name} or {{}})}}")
        Helper(draft, function).declare(name, "None")
        return name

    def add_value_prop(
        self, element: int, attribute: str, function: int, names: Sequence[str], default: str | None
    ) -> str:
        draft = self.draft
        name = Helper(draft, function).free_name(names)
        if attribute == "children":
            at = self.set_text(element, name)
            literal = next(node for node in parse(draft.source).starting_at(at) if isinstance(node, cst.BaseString))
            draft.splice(*py.span(draft, literal), name)
        elif self._keyword(element, attribute) is None:
            self._add_keyword(element, attribute, name)
        else:
            raise Refused("no-pass-through", f"The element at {draft.where(element)} sets {attribute} itself.")
        Helper(draft, function).declare(name, "None" if default is None else py.string(draft, default))
        return name

    def _spread(self, style: cst.BaseExpression) -> str:
        """A style, which may be None unless it is a constant, as an item of a new dictionary."""
        text = py.text_of(self.draft, style)
        if _entries(style) is not None or last_name(style).isupper():
            return f"**{text}"
        return f"**(({text}) or {{}})" if isinstance(style, cst.IfExp) else f"**({text} or {{}})"

    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(parse(self.draft.source))

    def _calls(self, element: int) -> list[cst.Call]:
        """The element's call, and then those that extend it, as in `Div(cls="card")(title)`."""
        calls: list[cst.Call] = []
        for node in parse(self.draft.source).starting_at(element):
            if isinstance(node, cst.Call) and calls_base(node):
                return [node]
            if isinstance(node, cst.Call) and (not calls or node.func is calls[-1]):
                calls.append(node)
        if not calls:
            raise Refused("unsupported-syntax", f"There is no call to edit at {self.draft.where(element)}.")
        return calls

    def _keyword(self, element: int, name: str) -> cst.Arg | None:
        vocabulary, calls = self._vocabulary(), self._calls(element)
        maker = vocabulary.maker(calls[0].func)
        for arg in (arg for call in reversed(calls) for arg in call.args):
            keyword = arg.keyword.value if arg.keyword else ""
            if name == (vocabulary.attribute(keyword, maker) if maker else vocabulary.prop(keyword)):
                return arg
        return None

    def _add_keyword(self, element: int, name: str, value: str) -> int:
        draft, keyword, call = self.draft, self._vocabulary().keyword(name), self._calls(element)[0]
        if not keyword.isidentifier():
            raise self.cannot(f"set {name}")
        for arg in call.args:
            # Unlike a JSX prop, a keyword that is given twice is an error.
            if _is_attributes(arg) and not self._lacks(arg.value, name):
                where = draft.where(py.span(draft, arg)[0])
                raise Refused("spread-keywords", f"The keywords spread at {where} may already hold {keyword}.")
            if isinstance(arg.value, cst.GeneratorExp) and not arg.value.lpar:
                start, end = py.span(draft, arg)
                draft.insert(end, ")")
                draft.insert(start, "(")
                return self._add_keyword(element, name, value)
        return py.add_item(draft, call, call.args, f"{keyword}={value}")

    def _lacks(self, attributes: cst.CSTNode, name: str) -> bool:
        entries, prop = _entries(attributes), self._vocabulary().prop
        return entries is not None and all(key and prop(key) != name for key in map(_key, entries))

    def _replace(self, node: cst.BaseExpression, text: str) -> int:
        start, end = py.span(self.draft, node)
        is_literal = isinstance(node, cst.SimpleString | cst.ConcatenatedString)
        if not is_literal or getattr(node, "evaluated_value", None) != text:
            self.draft.splice(start, end, py.string(self.draft, text, node))
        return start

    def _entry(self, name: str, value: str, holder: cst.CSTNode | None = None) -> str:
        draft, key = self.draft, name if self._vocabulary().is_fasthtml else camel_name(name)
        if not isinstance(holder, cst.Call):
            return f"{py.string(draft, key)}: {py.string(draft, value)}"
        if not key.isidentifier():
            raise self.cannot(f"give {name} to dict()")
        return f"{key}={py.string(draft, value)}"

    def _set_entry(self, holder: cst.CSTNode, name: str, value: str | None, last: bool) -> int:
        draft, items, version = self.draft, _entries(holder) or (), self.draft.version
        starts = [py.span(draft, item)[0] for item in items]
        keys = map(_key, items)
        names = [property_of_key(key, system=False) if key else None if last else "" for key in keys]
        at = py.span(draft, holder)[0]
        if value is None:
            gone = removable(names, name, draft.where(at))
        else:
            replace, after, gone = place(names, name)
            if replace is not None:
                at, old = starts[replace], items[replace].value
                is_number = isinstance(old, cst.BaseNumber) and not self._vocabulary().is_fasthtml
                if is_number and (number := as_number(name, value)):
                    draft.splice(*py.span(draft, old), number)
                else:
                    self._replace(old, value)
            elif after is not None and not isinstance(holder, cst.Call):
                at = py.append_item(draft, items, after, self._entry(name, value))
            else:
                at = py.add_item(draft, holder, items, self._entry(name, value, holder))
        written = draft.version
        for index in reversed(gone):
            py.remove_item(draft, draft.follow(starts[index], version))
        return draft.follow(at, written)

    def _set_declaration(self, node: py.String, name: str, value: str | None) -> int:
        draft, (start, end) = self.draft, py.content(self.draft, node)
        holes: list[str] = []
        raw = draft.source[start:end].decode(errors="surrogateescape")
        if isinstance(node, cst.FormattedString):
            holes = [py.text_of(draft, part) for part in node.parts]
            kinds = (isinstance(part, cst.FormattedStringText) for part in node.parts)
            raw = "".join(holes[at] if is_text else f"\ue000{at}\ue000" for at, is_text in enumerate(kinds))
        if value and node.quote[0] in value and not re.search(r"""\\|'.*"|".*'""", value):
            value = value.replace(node.quote[0], "'" if node.quote[0] == '"' else '"')
        style = Draft(draft.path, raw.encode(errors="surrogateescape"))
        set_declaration(style, 0, len(style.source), "css", name, value and self.escape_within(start, end, value))
        draft.splice(
            start, end, _HOLE.sub(lambda hole: holes[int(hole[1])], style.source.decode(errors="surrogateescape"))
        )
        return start


def _entries(node: cst.CSTNode) -> Sequence[cst.Arg | cst.DictElement | cst.StarredDictElement] | None:
    if isinstance(node, cst.Dict):
        return [item for item in node.elements if isinstance(item, cst.DictElement | cst.StarredDictElement)]
    is_dict = isinstance(node, cst.Call) and isinstance(node.func, cst.Name) and node.func.value == "dict"
    return node.args if is_dict and isinstance(node, cst.Call) else None


def _key(item: cst.CSTNode) -> str | None:
    if isinstance(item, cst.Arg) and item.keyword:
        return item.keyword.value
    if isinstance(item, cst.DictElement) and isinstance(item.key, cst.SimpleString):
        return str(item.key.evaluated_value)
    return None


def _is_attributes(arg: cst.Arg) -> bool:
    """FastHTML also takes attributes as a dictionary among the content."""
    return arg.star == "**" or (not arg.keyword and isinstance(arg.value, cst.Dict))


def _is_text(node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.IfExp):
        return _is_text(node.body) and _is_text(node.orelse)
    if isinstance(node, cst.BinaryOperation):
        return _is_text(node.left) or _is_text(node.right)
    if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
        return _is_text(node.func.value) and node.func.attr.value in ("format", "join", "strip")
    return isinstance(node, cst.BaseString)

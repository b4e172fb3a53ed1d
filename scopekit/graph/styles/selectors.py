"""Parse selectors into compounds and combinators.

Invariant: text that is not a selector raises `bad-selector` with the cause. A pseudo-class that is well formed but
unknown is kept, so that the matcher can answer "maybe".
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple, NoReturn, TypeAlias

from tinycss2 import parse_component_value_list, serialize
from tinycss2.nth import parse_nth

from scopekit.errors import ScopekitError

MAX_LENGTH = 100_000
MAX_NESTING = 32
MAX_COMPOUNDS = 64

Specificity: TypeAlias = tuple[int, int, int]
_Token: TypeAlias = Any

_TAKE_SELECTORS = {"is", "where", "not", "has", "matches", "-webkit-any", "-moz-any"}
_NTH = {"nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type"}
_LEGACY_ELEMENTS = {"before", "after", "first-line", "first-letter"}
_OPERATORS = {"=", "~=", "|=", "^=", "$=", "*="}


class ClassTest(NamedTuple):
    name: str
    module: str
    """The path of the CSS module that the name is local to, or empty."""


class AttributeTest(NamedTuple):
    name: str
    operator: str = ""
    value: str = ""
    ignore_case: bool = False


class Pseudo(NamedTuple):
    name: str
    selectors: tuple[Selector, ...] = ()
    step: int = 0
    offset: int = 0


class Compound(NamedTuple):
    combinator: str
    """How it stands to the compound before: a space, `>`, `+` or `~`. The first has one only inside `:has()`."""
    tag: str
    ids: tuple[str, ...]
    classes: tuple[ClassTest, ...]
    attributes: tuple[AttributeTest, ...]
    pseudos: tuple[Pseudo, ...]


class Selector(NamedTuple):
    compounds: tuple[Compound, ...]
    specificity: Specificity
    pseudo_element: str


@lru_cache(maxsize=1 << 15)
def parse_selector(text: str, module: str = "") -> tuple[Selector, ...]:
    """The members of a selector list. `module` is the path of the CSS module that it is written in."""
    parser = _Parser(text, module)
    if len(text) > MAX_LENGTH:
        parser.fail(f"it is longer than {MAX_LENGTH:,} characters")
    try:
        tokens = parse_component_value_list(text, skip_comments=True)
    except ValueError:
        parser.fail("a number in it is too long")
    return parser.selector_list(tokens, bool(module), 0)


def readable_selectors(text: str, module: str) -> tuple[Selector, ...]:
    """A browser drops a rule whose selector it cannot read."""
    try:
        return parse_selector(text, module)
    except ScopekitError:
        return ()


class _Parser:
    def __init__(self, text: str, module: str) -> None:
        self._text = text
        self._module = module

    def fail(self, cause: str) -> NoReturn:
        shown = self._text if len(self._text) <= 80 else f"{self._text[:80]}…"
        raise ScopekitError("bad-selector", f"`{shown}` is not a CSS selector: {cause}.")

    def selector_list(
        self, tokens: list[_Token], local: bool, depth: int, relative: bool = False
    ) -> tuple[Selector, ...]:
        if depth > MAX_NESTING:
            self.fail(f"its brackets nest more than {MAX_NESTING} deep")
        groups: list[list[_Token]] = [[]]
        for token in tokens:
            if token == ",":
                groups.append([])
            else:
                groups[-1].append(token)
        return tuple(self._selector(group, local, depth, relative) for group in groups)

    def _selector(self, tokens: list[_Token], local: bool, depth: int, relative: bool) -> Selector:
        pending = tokens[::-1]
        compounds: list[Compound] = []
        combinator, element = " " if relative else "", ""
        while pending:
            token = pending[-1]
            if token.type == "whitespace":
                pending.pop()
            elif token.type == "literal" and token.value in (">", "+", "~"):
                if combinator.strip() or not (compounds or relative):
                    self.fail(f"`{token.value}` has nothing before it")
                combinator = pending.pop().value
            else:
                compound, element, local = self._compound(pending, combinator, local, depth)
                if compound:
                    compounds.append(compound)
                    combinator = " "
        if combinator.strip():
            self.fail(f"`{combinator}` has nothing after it")
        if not compounds:
            self.fail("it is empty, or has an empty part")
        if len(compounds) > MAX_COMPOUNDS:
            self.fail(f"it has more than {MAX_COMPOUNDS} steps")
        return Selector(tuple(compounds), _specificity(compounds, element), element)

    def _compound(
        self, pending: list[_Token], combinator: str, local: bool, depth: int
    ) -> tuple[Compound | None, str, bool]:
        """Take one compound from the end of `pending`. There is none if it was only `:global` or `:local`."""
        tag = element = ""
        ids: list[str] = []
        classes: list[ClassTest] = []
        attributes: list[AttributeTest] = []
        pseudos: list[Pseudo] = []
        started = False
        while pending and pending[-1].type != "whitespace" and pending[-1] not in (">", "+", "~"):
            token = pending.pop()
            if token.type == "ident" or token == "*":
                if started:
                    self.fail(f"the tag `{token.value}` must come first in its step")
                tag = "" if token == "*" else token.lower_value
            elif token.type == "hash":
                if not token.is_identifier:
                    self.fail(f'an id that starts with a digit is written `[id="{token.value}"]`')
                ids.append(token.value)
            elif token == ".":
                if not pending or pending[-1].type != "ident":
                    self.fail("a class name must follow `.`")
                classes.append(ClassTest(pending.pop().value, self._module if local else ""))
            elif token.type == "[] block":
                attributes.append(self._attribute(token))
            elif token == "&":
                pseudos.append(Pseudo("scope"))
            elif token == ":":
                doubled = bool(pending) and pending[-1] == ":" and bool(pending.pop())
                if not pending or pending[-1].type not in ("ident", "function"):
                    self.fail("a name must follow `:`; a colon within a class name is written `\\:`")
                token = pending.pop()
                name = token.lower_value if token.type == "ident" else token.lower_name
                if doubled or name in _LEGACY_ELEMENTS:
                    element = f"::{name}"
                elif name in ("global", "local") and token.type == "ident":
                    local = name == "local"
                    continue
                else:
                    pseudos.append(self._pseudo(name, token, local, depth))
            else:
                self._unexpected(token)
            started = True
        compound = Compound(combinator, tag, tuple(ids), tuple(classes), tuple(attributes), tuple(pseudos))
        return compound if started else None, element, local

    def _unexpected(self, token: _Token) -> NoReturn:
        if token.type == "error":
            self.fail(token.message[0].lower() + token.message[1:])
        written = (
            token.name + "(" if token.type == "function" else token.serialize() if hasattr(token, "value") else "("
        )
        self.fail(f"`{written}` cannot stand at column {token.source_column}; within a name, put `\\` before it")

    def _pseudo(self, name: str, token: _Token, local: bool, depth: int) -> Pseudo:
        if token.type == "ident":
            if name in _TAKE_SELECTORS or name in _NTH:
                self.fail(f"`:{name}` needs an argument in brackets")
            return Pseudo(name)
        arguments = token.arguments
        if name in ("global", "local"):
            return Pseudo("is", self.selector_list(arguments, name == "local", depth + 1))
        if name in _TAKE_SELECTORS:
            selectors = self.selector_list(arguments, local, depth + 1, relative=name == "has")
            return Pseudo(name if name in ("where", "not", "has") else "is", selectors)
        if name not in _NTH:
            return Pseudo(name)
        of = next((at for at, word in enumerate(arguments) if word.type == "ident" and word.lower_value == "of"), None)
        formula = [word for word in arguments[:of] if word.type != "whitespace"]
        # tinycss2 reads past the end of a formula that stops at its sign.
        pattern = parse_nth(arguments[:of]) if formula and formula[-1] not in ("+", "-") else None
        if pattern is None:
            self.fail(f"`:{name}()` takes a number, `odd`, `even` or a formula such as `2n+1`")
        among = () if of is None else self.selector_list(arguments[of + 1 :], local, depth + 1)
        return Pseudo(name, among, *pattern)

    def _attribute(self, block: _Token) -> AttributeTest:
        words = [token for token in block.content if token.type != "whitespace"]
        if not words or words[0].type != "ident":
            self.fail("an attribute's name must follow `[`")
        if len(words) == 1:
            return AttributeTest(words[0].lower_value)
        name, operator, *rest = words
        if operator.type != "literal" or operator.value not in _OPERATORS:
            self.fail(f"`=`, `~=`, `|=`, `^=`, `$=` or `*=` must follow `[{name.value}`")
        flag = rest.pop().lower_value if len(rest) == 2 and rest[1].type == "ident" else ""
        # Browsers want `[a="1"]`, but people type `[a=1]`, and it can mean only one thing.
        if len(rest) != 1 or rest[0].type not in ("ident", "string", "number") or flag not in ("", "i", "s"):
            self.fail(f"the value of `[{name.value}]` must be one word, or stand between quotes")
        value = serialize(rest) if rest[0].type == "number" else rest[0].value
        return AttributeTest(name.lower_value, operator.value, value, flag == "i")


def _specificity(compounds: list[Compound], pseudo_element: str) -> Specificity:
    ids, classes, tags = 0, 0, int(bool(pseudo_element))
    for compound in compounds:
        ids += len(compound.ids)
        classes += len(compound.classes) + len(compound.attributes)
        tags += bool(compound.tag)
        for pseudo in compound.pseudos:
            classes += pseudo.name not in _TAKE_SELECTORS
            if pseudo.selectors and pseudo.name != "where":
                most = max(selector.specificity for selector in pseudo.selectors)
                ids, classes, tags = ids + most[0], classes + most[1], tags + most[2]
    return ids, classes, tags

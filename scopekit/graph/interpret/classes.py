"""The classes that a `className` value may hold, and the names that bundlers generate for them.

Invariant: a class is certain only if every run puts it there. One that tailwind-merge may displace is `merged`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scopekit.graph.interpret.values import (
    EMPTY,
    SPACE,
    Const,
    Items,
    Joined,
    Merged,
    ModuleClass,
    Obj,
    OneOf,
    StyledClass,
    Value,
    is_null,
    one_of,
    options,
    spelled_as,
    spellings,
    truth,
)
from scopekit.parsers.css.sheet import HOLE

_GENERATED = (
    re.compile(r"_(?P<name>.+)_(?P<hash>[a-z0-9]{4,5})_\d+"),  # Vite
    re.compile(r"(?P<file>.+?)-module(?:-s?css-module)?__[\w-]{6}__(?P<name>.+)"),  # Turbopack
    re.compile(r"(?P<file>.+?)[-_]module_{1,2}(?P<name>.+?)(?:_{2,3}|--)[\w+-]{5,8}"),
    re.compile(r"(?P<file>.+)-module__(?P<name>[^\W_](?:(?!__).)*)"),  # css-loader's `[path][name]__[local]`
    # Lightning CSS and Parcel. The hash has 32 bits, so the last of its six digits has only four values.
    re.compile(r"(?P<hash>(?![a-z]{6})_?[\w-]{5}[aqGW])_(?P<name>.+)"),
)
_FILE_NAME_HASH = re.compile(r"(.+?)_{2,3}[\w+-]{5}")  # Next, Create React App, babel-plugin-react-css-modules
_LESS_TELLING = (
    re.compile(r"(?P<name>[a-zA-Z].*)_[\w-]{4,8}"),  # Docusaurus, Bun
    re.compile(r"(?P<hash>[a-z]{5}[aq])_(?P<name>.+)"),  # Lightning CSS, with a hash that looks like a word
)
# css-loader's `[name]-[local]`, which any component kit's class may look like.
_BARE = re.compile(r"(?!Mui)(?P<file>[A-Z][A-Za-z\d]+)(?:--?|__?)(?P<name>[a-z][A-Za-z\d]*…?)(?:-[\w+-]{5})?")
_NAMELESS_SHEETS = ("index", "styles", "style")


class ClassUse(NamedTuple):
    name: str
    """As written. It holds `HOLE` where a part is unknown."""
    certain: bool
    origin: Const | None = None
    """The literal that holds the whole name. The span of a key, as in `clsx({on: …})`, is its entry's."""
    module: str = ""
    """The CSS module that it belongs to."""
    merged: bool = False

    def fits(self, seen: str) -> bool:
        """Whether a class on a page can be this one."""
        if not self.module:
            return spelled_as(self.name, seen)
        return any(
            (spelled_as(folded(self.name), folded(reading.name)) or spelled_as(folded(reading.name), folded(self.name)))
            and reading.may_be_of(self.module)
            for reading in readings(seen)
        )


class Classes(NamedTuple):
    uses: tuple[ClassUse, ...]
    open: bool
    """There may be others."""
    styled: tuple[StyledClass, ...]


class Reading(NamedTuple):
    """What a generated class name may say about its source. `file` is a stem, and it or `hash` may be empty."""

    name: str
    file: str
    hash: str
    is_bare: bool = False
    """Nothing but the file's name marks it as generated."""

    def may_be_of(self, sheet: str) -> bool:
        if self.is_bare:
            return sheet.rpartition("/")[2].partition(".")[0] == self.file
        return not self.file or _names_sheet(self.file, sheet)


@lru_cache(maxsize=4096)
def readings(seen: str) -> tuple[Reading, ...]:
    found = _BARE.fullmatch(seen)
    bare = (Reading(found["name"].replace("…", HOLE), found["file"], "", True),) if found else ()
    return (*_hashed_readings(seen), *bare) if "_" in seen else bare


def _hashed_readings(seen: str) -> tuple[Reading, ...]:
    if seen.endswith("…"):
        vite = re.fullmatch(r"_([^_]+)(?:(_)([a-z0-9]{5})?.*)?", seen[:-1])
        file, _, rest = seen[:-1].partition("_")
        name, ended, _ = rest.lstrip("_").partition("_")
        if vite:
            return (Reading(vite[1] + ("" if vite[2] else HOLE), "", vite[3] or ""),)
        return (
            (Reading(HOLE, file.partition("-module")[0], ""),)
            if "-module" in file
            else (Reading(name + ("" if ended else HOLE), file, ""),)
        )
    return (*_read_by(_GENERATED, seen), *_splits(seen), *_read_by(_LESS_TELLING, seen))


def _read_by(patterns: tuple[re.Pattern[str], ...], seen: str) -> Iterator[Reading]:
    found = (match.groupdict() for pattern in patterns if (match := pattern.fullmatch(seen)))
    return (Reading(parts["name"], parts.get("file", ""), parts.get("hash", "")) for parts in found)


def _splits(seen: str) -> Iterator[Reading]:
    """Both the file's name and the class's may hold underscores, so any of them may be the one between the two."""
    if found := _FILE_NAME_HASH.fullmatch(seen):
        for gap in re.finditer(r"(?<=[^_])_++(?=.)", found[1]):
            yield Reading(found[1][gap.end() :], found[1][: gap.start()], "")


@lru_cache(maxsize=4096)
def _names_sheet(file: str, module: str) -> bool:
    """Bundlers put `-` or `_` for the dots and brackets in a file's name, and may put its folders before it."""
    name = module.rpartition("/")[2]
    stems = name.partition(".")[0], name.rpartition(".")[0].removesuffix(".module")
    shown, *written = (re.sub(r"[\W_]", "", each) for each in (file, *stems))
    return stems[0] in _NAMELESS_SHEETS or shown.endswith(tuple(written))


def module_hash(source: bytes) -> str:
    """What postcss-modules puts in each name that it generates for a sheet with this text."""
    value = 5381
    for unit in reversed(memoryview(source.decode(errors="replace").encode("utf-16-le")).cast("H")):
        value = (value * 33 & 0xFFFFFFFF) ^ unit
    digits = ""
    while value:
        value, digit = divmod(value, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits[:5]


def folded(name: str) -> str:
    """Modules may export `sub-title` as `subTitle`."""
    return name.replace("-", "").lower()


def class_prop(props: Obj) -> Value:
    """What an element's props make its classes. Preact and Solid take `class` too, also through a spread."""
    usual, fields = props.get("className"), props.fields
    if "class" not in fields or is_null(other := props.get("class")):
        return usual
    if "className" not in fields:
        return other
    # Of two that are written, the later one wins. One that is not written is a wrapper's, which joins them.
    return one_of((usual, other)) if fields["className"].entry else Joined((usual, SPACE, other))


def local_classes(module: str, names: Value) -> Value:
    """The classes of a CSS module that a text names, as `styleName` does."""
    found = classes_in(names)
    each = [(ModuleClass(module, use.name), use.certain) for use in found.uses]
    each += [(ModuleClass(module, HOLE), False)] * found.open
    return Joined(part for name, certain in each for part in (SPACE, name if certain else one_of((name, EMPTY))))


def classes_in(value: Value) -> Classes:
    uses: dict[tuple[str, str], ClassUse] = {}
    styled: dict[StyledClass, None] = {}
    for use in _uses(value, styled):
        earlier = uses.get((use.name, use.module))
        uses[use.name, use.module] = use if use.certain or not (earlier and earlier.certain) else earlier
    is_open = uses.pop((HOLE, ""), None) is not None
    return Classes(tuple(uses.values()), is_open, tuple(styled))


def _uses(value: Value, styled: dict[StyledClass, None]) -> list[ClassUse]:
    if type(value) is Const:
        origin = value if value.path else None
        return [ClassUse(name, True, origin) for name in value.text.split()] if value.value else []
    if type(value) is OneOf:
        each = [_uses(option, styled) for option in value.options]
        always = set.intersection(*({(use.name, use.module) for use in uses if use.certain} for uses in each))
        return [use._replace(certain=(use.name, use.module) in always) for uses in each for use in uses]
    if isinstance(value, Joined):
        uses = [use for word in _words(value) for use in _word_uses(word, styled)]
        return [use._replace(merged=True) for use in uses] if type(value) is Merged else uses
    if type(value) is ModuleClass:
        return [ClassUse(value.name, HOLE not in value.name, None, value.path)]
    if type(value) is StyledClass:
        styled[value] = None
        return []
    if type(value) is Items:
        return [use for item in value.items for use in _uses(item, styled)]
    return [ClassUse(HOLE, False)]


def _words(joined: Joined) -> Iterator[list[Value]]:
    """The runs of parts that have no white space between them."""
    run: list[Value] = []
    for part in joined.parts:
        if type(part) is Const and not part.text:
            continue
        if run and (_has_space(run[-1], -1) or _has_space(part, 0)):
            yield run
            run = []
        run.append(part)
    if run:
        yield run


def _has_space(value: Value, edge: int) -> bool:
    """Whether a value always starts (edge 0) or ends (edge -1) with white space, if it is not empty."""
    if type(value) is Const:
        return value.text[edge:][:1].isspace()
    if isinstance(value, Joined):
        return bool(value.parts) and _has_space(value.parts[edge], edge)
    return type(value) is OneOf and edge == 0 and all(truth(o) is False or _has_space(o, 0) for o in value.options)


def _word_uses(run: list[Value], styled: dict[StyledClass, None]) -> list[ClassUse]:
    if len(run) == 1:
        return _uses(run[0], styled)
    written = [use for part in run for option in options(part) for use in _uses(option, styled)]
    origins = {use.name: use.origin for use in written}
    each = [text.split() for text in spellings(Joined(run))]
    always = set(each[0]).intersection(*each)
    names = dict.fromkeys(name if name.strip(HOLE) else HOLE for names in each for name in names)
    modules = [use._replace(certain=False) for use in written if use.module]
    return [ClassUse(name, name in always and HOLE not in name, origins.get(name)) for name in names] + modules

"""Keep what was worked out, with what it read, so that a change undoes only what depends on it.

Invariant: a kept value is what working it out again would give. Whatever it learns of the project, it learns from the
index or from another derived value, and both note the reader.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, TypeVar

Input: TypeAlias = tuple[str, str]
"""One thing that the index tells: its kind, and the path or phrase that it is about."""
CONTENT, ENTRY, LISTING, PHRASE, FILES = "content", "entry", "listing", "phrase", "files"
ANY_CHANGE: Input = ("anything", "")


class Cell:
    """One derived value. That of an object which works lazily goes on to note reads for as long as it lives."""

    __slots__ = ("key", "reads", "value")

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self.reads: set[Any] = set()
        self.value: Any = None


class Memory:
    def __init__(self, lender: Memory | None = None, differs: Callable[[Input], bool] = lambda _: True) -> None:
        """A value of `lender` serves here too, unless it read an input that `differs`."""
        self.reader: Cell | None = None
        self._cells: dict[Hashable, Cell] = {}
        self._readers: dict[Hashable, set[Hashable]] = {}
        self._objects: set[Hashable] = set()
        self._lender, self._differs = lender, differs
        self._is_shared: dict[Hashable, bool] = {}

    def __len__(self) -> int:
        return len(self._cells)

    def note(self, key: Hashable) -> None:
        reader = self.reader
        if reader is not None and key not in reader.reads:
            reader.reads.add(key)
            self._readers.setdefault(key, set()).add(reader.key)

    def get(self, key: tuple[Any, ...], owner: object, is_plain: bool) -> Any:
        """`key` is a function and its arguments, without the first."""
        cell = self._cells.get(key)
        if cell is None:
            if is_plain and self._lender is not None and self._can_borrow(key):
                self.note(key)
                return self._lender._cells[key].value
            cell = Cell(key)
            cell.value = self.run_for(cell, key[0], owner, *key[1:])
            self._cells[key] = cell
            if not is_plain:
                self._objects.add(key)
        self.note(key)
        return cell.value

    def run_for(self, cell: Cell | None, work: Callable[..., Result], *arguments: object) -> Result:
        outer, self.reader = self.reader, cell
        try:
            return work(*arguments)
        finally:
            self.reader = outer

    def forget(self, changed: Iterable[Hashable]) -> None:
        pending = list(changed)
        while pending:
            key = pending.pop()
            pending += self._readers.pop(key, ())
            if cell := self._cells.pop(key, None):
                for read in cell.reads:
                    if readers := self._readers.get(read):
                        readers.discard(key)

    def forget_objects(self) -> None:
        """Those that work lazily, and so grow for as long as they live."""
        self.forget(self._objects)
        self._objects.clear()

    def clear(self) -> None:
        self._objects.clear()
        self._cells.clear()
        self._readers.clear()

    def inputs_of(self, cell: Cell) -> Iterator[Input]:
        """What a value read from the index, itself or through others."""
        pending, seen = list(cell.reads), set(cell.reads)
        for key in pending:
            if isinstance(key[0], str):
                yield key
            else:
                pending += (fresh := self._cells[key].reads - seen)
                seen |= fresh

    def _can_borrow(self, key: Any) -> bool:
        assert self._lender is not None
        if key not in self._is_shared:
            if isinstance(key[0], str):
                self._is_shared[key] = not self._differs(key)
            elif cell := self._lender._cells.get(key):
                self._is_shared[key] = all(map(self._can_borrow, cell.reads))
            else:
                return False
        return self._is_shared[key]


class Remembering(Protocol):
    @property
    def memory(self) -> Memory: ...


Owner = TypeVar("Owner", bound=Remembering)
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


def derived(work: Callable[Concatenate[Owner, Arguments], Result]) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep a function's results. They are finished data, so a project with a few files changed may share them."""
    return _kept(work, is_plain=True)


def derived_object(
    work: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """The same for an object that goes on reading its project after it is made, and so is never shared."""
    return _kept(work, is_plain=False)


def _kept(work: Callable[..., Result], is_plain: bool) -> Callable[..., Result]:
    @wraps(work)
    def kept(owner: Remembering, *arguments: Hashable) -> Result:
        result: Result = owner.memory.get((work, *arguments), owner, is_plain)
        return result

    return kept

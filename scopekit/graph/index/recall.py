"""Keep an answer, or a part that many answers share, for the next process that asks the same question.

Invariant: an answer is handed back only if every file, folder and search that the index had served when it was made
gives the same result now, and scopekit's own code is unchanged.
"""

import os
import zlib
from collections.abc import Callable, Mapping
from functools import cache

from scopekit.graph.index.disk import fingerprint, listing_print
from scopekit.graph.index.index import Index, Value, paths_print
from scopekit.graph.index.store import code_stamp, pack

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
ANSWER, PART = "answer", "part"
SLOTS = 512  # A question takes the place of any other in its slot, which bounds the cache.


def recall(index: Index, question: tuple[object, ...], compute: Callable[[], Value]) -> Value:
    """`compute()`, which must depend only on `question` and on what it asks of `index`."""
    slot, version = _address(question)
    kept = index.store.get(ANSWER, slot, version)
    if kept and kept[0] == question and index.still_holds(kept[1]):
        answer: Value = kept[2]
    else:
        answer = compute()
        index.store.put([pack(ANSWER, slot, version, (question, index.basis(), answer))])
    return answer


def recall_part(index: Index, question: tuple[object, ...], compute: Callable[[Index], Value]) -> Value:
    """`compute(view)`, which must depend only on `question` and on what it asks of that view of `index`.

    A kept part is checked by asking `index` the same again, so whatever is built on it has those among its own basis.
    """
    slot, version = _address(question)
    kept = index.store.get(PART, slot, version)
    if kept and kept[0] == question and all(_print_of(index, *call) == known for call, known in kept[1].items()):
        part: Value = kept[2]
        return part
    view = _Witness(index)
    part = compute(view)
    if index.is_on_disk:
        prints = {call: _print_of(index, *call) for call in view.calls}
        index.store.put([pack(PART, slot, version, (question, prints, part))])
    return part


def _address(question: tuple[object, ...]) -> tuple[str, bytes]:
    asked = ascii(question).encode()
    return str(zlib.crc32(asked) % SLOTS), b"%d %b" % (_code_stamp(), asked)


@cache
def _code_stamp() -> int:
    return sum(code_stamp(os.path.join(PACKAGE_FOLDER, part)) for part in ("graph", "locate", "queries"))


def _print_of(index: Index, method: str, *arguments: str) -> int:
    if method == "source":
        return fingerprint(index.source(*arguments))
    if method == "entries":
        return listing_print(index.entries(*arguments))
    return paths_print(index.search(method, *arguments))


class _Witness(Index):
    """Passes every question on to another index, and notes it."""

    def __init__(self, base: Index) -> None:
        super().__init__(base.root)
        self._base, self.store = base, base.store
        self.calls: dict[tuple[str, ...], None] = {}

    def source(self, path: str) -> bytes:
        self.calls["source", path] = None
        return self._base.source(path)

    def entries(self, folder: str) -> Mapping[str, str]:
        self.calls["entries", folder] = None
        return self._base.entries(folder)

    def derived(self, kind: str, path: str, compute: Callable[[bytes], Value]) -> Value:
        self.calls["source", path] = None
        return self._base.derived(kind, path, compute)

    def search(self, *search: str) -> list[str]:
        self.calls[search] = None
        return self._base.search(*search)

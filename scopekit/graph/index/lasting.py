"""Keep a costly derived value for the next process.

Invariant: it is handed back only if every input that it read is the same now, and scopekit's own code is unchanged.
"""

import os
from collections.abc import Callable
from functools import cache

from scopekit.graph.index.derived import CONTENT, ENTRY, FILES, LISTING, Cell, Input, Result
from scopekit.graph.index.disk import fingerprint
from scopekit.graph.index.index import Index
from scopekit.graph.index.store import code_stamp, pack

KIND = "lasting"


def lasting(index: Index, name: str, work: Callable[[], Result]) -> Result:
    """`work()`, from within a derived function. `name` tells it from all other such work."""
    kept = index.store.get(KIND, name, _version())
    if kept and all(_print_of(index, each) == known for each, known in kept[0].items()):
        result: Result = kept[1]
        return result
    if not index.is_on_disk:
        return work()
    cell = Cell((lasting, name))
    result = index.memory.run_for(cell, work)
    prints = {each: _print_of(index, each) for each in index.memory.inputs_of(cell)}
    index.store.put([pack(KIND, name, _version(), (prints, result))])
    return result


@cache
def _version() -> bytes:
    return b"%d" % code_stamp(os.path.dirname(os.path.dirname(__file__)))


def _print_of(index: Index, read: Input) -> object:
    kind, subject = read
    if kind == CONTENT:
        return fingerprint(index.source(subject))
    if kind == ENTRY:
        return index.kind(subject)
    if kind == LISTING:
        names = sorted(f"{name}/{kind}" for name, kind in index.entries(subject).items() if name[0] != ".")
    else:
        names = index.ending_in(subject) if kind == FILES else index.with_phrase(subject)
    return fingerprint(os.fsencode("\0".join(names)))

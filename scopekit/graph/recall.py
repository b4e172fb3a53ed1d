"""Keep an answer for the next process that asks the same question.

Invariant: an answer is handed back only if every file, folder and search that the index had served when it was made
gives the same result now, and scopekit's own code is unchanged.
"""

import os
import zlib
from collections.abc import Callable

from scopekit.graph.index import Index, Value
from scopekit.graph.store import code_stamp, pack

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__))
KIND = "answer"
SLOTS = 512  # A question takes the place of any other in its slot, which bounds the cache.


def recall(index: Index, question: tuple[object, ...], compute: Callable[[], Value]) -> Value:
    """`compute()`, which must depend only on `question` and on what it asks of `index`."""
    asked = ascii(question).encode()
    slot = str(zlib.crc32(asked) % SLOTS)
    code = sum(code_stamp(os.path.join(PACKAGE_FOLDER, part)) for part in ("graph", "locate"))
    version = b"%d %b" % (code, asked)
    kept = index.store.get(KIND, slot, version)
    if kept and kept[0] == question and index.still_holds(kept[1]):
        answer: Value = kept[2]
    else:
        answer = compute()
        index.store.put([pack(KIND, slot, version, (question, index.basis(), answer))])
    return answer

"""Give an element a ref that survives changes to the markup around it.

Invariant: the new ref names the element that the old one did, and whatever was filed under the old one moves with it.
"""

from __future__ import annotations

import re
from contextlib import nullcontext
from itertools import count
from typing import TYPE_CHECKING

from scopekit.codemod.plan.planner import plan
from scopekit.codemod.plan.wishes import Wish
from scopekit.design_space import layout, models
from scopekit.design_space.commit import commit
from scopekit.design_space.files import read_document
from scopekit.design_space.models import Json
from scopekit.design_space.promotion import writable
from scopekit.design_space.sources import Sources, require_exact
from scopekit.design_space.store import DesignStore
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.interpret.values import text_of
from scopekit.graph.render.nodes import Text, leaves
from scopekit.locate.search.refs import ANCHOR
from scopekit.transaction.change import Change

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

NAME_WORDS = 4


def anchor(
    graph: Graph, ref: str, name: str | None = None, design: str | None = None, *, dry_run: bool = False
) -> Json:
    """`{transaction, diff, ref, file, line}`. With no name, an element keeps its anchor or gets one from its text."""
    store = DesignStore(graph.root, design, lambda: nullcontext(graph))
    store.require()
    if name is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}", name):
        raise ScopekitError("bad-anchor", f"{name!r} cannot be an anchor. Use letters, digits, `-` and `_`.")
    sources = Sources(graph, store.name)
    located = require_exact(ref, sources.located(ref, store.overrides()["byRef"].get(ref, {})))
    node, slot = located.matches[0].node, ref.partition(":")[0]
    old = text_of(node.attribute(ANCHOR))

    def is_free(candidate: str) -> bool:
        return candidate == old or sources.in_source(f"{slot}:@{candidate}").status == "none"

    text = " ".join(text_of(leaf.value) or "" for leaf in leaves(node.content) if isinstance(leaf, Text))
    stem = "-".join(re.findall(r"[a-z0-9]+", text.lower())[:NAME_WORDS]) or node.tag or "element"
    name = name or old or next(filter(is_free, (f"{stem}-{n}" if n > 1 else stem for n in count(1))))
    if not is_free(name):
        raise Refused("anchor-taken", f"Another element of {slot} has the anchor {name}. Choose another name.")
    changes, (outcome,) = plan(sources.graph, [Wish(located, attributes={ANCHOR: name})], writable(store))
    if outcome.declined:
        raise Refused(*outcome.declined)

    new = f"{slot}:@{name}"
    with store.planning(dry_run):
        state = _rekeyed(store, {ref, f"{slot}:@{old or name}"} - {new}, new)
        result = commit(store, graph, changes, state, f"anchor {new}", dry_run)
    return result | {"ref": new, **outcome.places[0]._asdict()}


def _rekeyed(store: DesignStore, old: set[str], new: str) -> list[Change]:
    changes = []
    path = f"{store.prefix}overrides.json"
    content, overrides = read_document(store.root, path, models.Overrides)
    if old & set((overrides or {}).get("byRef") or ()):
        entries: Json = {}
        for ref, entry in overrides["byRef"].items():
            key = new if ref in old else ref
            if earlier := entries.get(key):
                styles = (earlier.get("styles") or {}) | (entry.get("styles") or {})
                typed = ";\n".join(filter(None, (earlier.get("cssText"), entry.get("cssText"))))
                entry = earlier | entry | {"styles": styles} | ({"cssText": typed} if typed else {})
            entries[key] = entry
        changes.append(Change(path, content, layout.encode_json(overrides | {"byRef": entries})))

    path = f"{store.prefix}comments.json"
    content, document = read_document(store.root, path, models.Comments)
    holders = [
        holder
        for comment in (document or {}).get("comments", ())
        for holder in (comment, comment.get("context") or {}, *(comment.get("contexts") or ()))
    ]
    if named := [(holder, key) for holder in holders for key in ("ref", "anchor") if str(holder.get(key)) in old]:
        for holder, key in named:
            holder[key] = new
        changes.append(Change(path, content, layout.encode_json(document)))
    return changes

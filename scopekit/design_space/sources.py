"""Find the source behind a design's comments and overrides.

Invariant: a comment describes its element, so it follows that element when the markup shifts. An override has only a
ref, so it is given an element only if the source and the host's snapshot agree on it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from scopekit.codemod.plan.wishes import Reach
from scopekit.design_space import layout, markdown
from scopekit.design_space.files import DesignFiles
from scopekit.design_space.models import Json, contexts_of
from scopekit.errors import Refused, ScopekitError
from scopekit.graph.interpret.values import Markup
from scopekit.graph.render.nodes import Node
from scopekit.locate.evidence.seen import Seen
from scopekit.locate.evidence.snapshot import read_snapshot
from scopekit.locate.scoring.traits import squash, texts_of
from scopekit.locate.search.decision import Located, Match, Note, locate
from scopekit.locate.search.refs import in_snapshot, read_ref

if TYPE_CHECKING:
    from scopekit.graph.project import Graph

SHOWN_CANDIDATES = 5
MAX_DESIGN_FILES = 2_000
KEPT_ANSWERS = 512  # Each reply resolves the same comments again.


class Sources:
    def __init__(self, graph: Graph, design: str) -> None:
        self._files = DesignFiles(graph.root, design)
        self.graph = graph

    def blocks(self, comment: Json) -> str:
        """One `<mentioned-element>` block for each of a comment's elements."""
        blocks = []
        for context in contexts_of(comment):
            lines = source_lines(self._locate(self.evidence(context)))
            blocks.append(markdown.block(context, comment.get("text"), list(lines.items())))
        return "\n\n".join(blocks) or markdown.inert(f"comment: {comment.get('text')}")

    def warm(self) -> None:
        """Do the work that all comments share, so that the next one is answered at once."""
        self.evidence({"dom": "div > div", "text": "text"})

    def evidence(self, context: Json) -> Json:
        """What a comment says of one of its elements, for `locate`."""
        if context.get("evidence"):
            return dict(context["evidence"])
        described = {"mention": markdown.block(context, None), "design": self._files.name}
        ref = context.get("ref") or context.get("anchor") or ""
        if (located := self._locate(described)).status == "ambiguous" and self._seen_at(ref):
            # The snapshot may be from another time than the comment, so it can only confirm the best guess.
            shown = {"dom": self._snapshot_text, "ref": ref}
            if (witness := self._locate(shown)).status == "exact" and _common(witness.matches[0], located.matches[:1]):
                return shown
        return described

    def in_source(self, ref: str) -> Located:
        """What a ref names on a page made from the source as it is now."""
        return self._locate({"ref": ref, "design": self._files.name})

    def located(self, ref: str, entry: Json) -> Located:
        """An override's element, or its candidates."""
        if entry.get("evidence"):
            found = self._locate(entry["evidence"])
            if found.status == "exact" and found.seen and not _reads_as(found.matches[0].node, found.seen, entry):
                return _stale(f"The source has changed since {ref} was picked. Edit it again.", found.matches)
            return found
        moved = (
            f"The source has changed since dom-snapshot.txt was saved, so {ref} may now name another element. If the "
            "override still shows where it should, open and close the host's Edit mode, which saves a new snapshot."
        )
        now = self.in_source(ref)
        if (seen := self._seen_at(ref)) is None:
            # The snapshot shows one page, and an anchor may be newer than it.
            slot, _, rest = ref.partition(":")
            is_missing = now.matches and not rest.startswith("@") and self._seen_at(slot)
            return _stale(moved, now.matches) if is_missing else now
        if ":@" in ref and now.status == "exact":
            return now._replace(seen=seen)
        then = self._locate({"dom": self._snapshot_text, "ref": ref})
        common = _common(then.matches[0], now.matches) if then.matches else []
        # The snapshot shows an override's text, not the source's.
        if not common or (entry.get("textContent") is None and not _reads_as(common[0], seen, entry)):
            return _stale(moved, [*then.matches[:1], *now.matches])
        if then.status != "exact" and len(then.matches) > 1:
            return then
        best = then.matches[0]
        call_sites = common[0].call_sites if len(common) == 1 else best.call_sites
        match = best._replace(node=common[0], site=common[0].site, instances=common, call_sites=call_sites)
        return Located("exact", [match], seen)

    def component(self, key: str) -> list[tuple[Located, Reach]]:
        """Every element that a `components` entry styles, with the reach that covers those and no others."""
        nodes = self._nodes(key.partition("|")[0], lambda node: enclosing_key(node) == key)
        if not nodes:
            name, tag = key.partition("|")[0], key.rpartition("|")[2]
            raise Refused("not-found", f"No <{tag}> of {self._files.name} is directly inside a component {name}.")
        targets: list[tuple[Located, Reach]] = []
        for place in dict.fromkeys(node.site.place for node in nodes):
            own = [node for node in nodes if node.site.place == place]
            if len(own) == len(self.graph.instances.of(*place)):
                targets.append((_exactly(own, []), "all"))
            else:
                targets += ((_exactly([node], node.call_sites), "instance") for node in own)
        return targets

    def canvas(self) -> Located:
        """The canvas, named by the design's own call of it."""
        nodes = self._nodes("DesignCanvas", lambda node: any(use.name == "design-canvas" for use in node.classes.uses))
        if len({node.identity for node in nodes}) != 1:
            raise Refused("not-found", f"{self._files.name} does not have exactly one <DesignCanvas>.")
        node = nodes[0]
        sites = (site for site in node.call_sites if site.path.startswith(self._files.prefix))
        return Located("exact", [Match(node, [], [], [node], next(sites, node.site))])

    def _nodes(self, component: str, is_wanted: Callable[[Node], bool]) -> list[Node]:
        """Among the design's elements in and around a component."""
        graph, prefix = self.graph, self._files.prefix if self._files.hosted else ""
        views = (view for path in graph.index.mentioning(component) for view in graph.spread.of_file(path))
        nodes = graph.instances.climb(filter(is_wanted, graph.spread.nodes(views)), is_wanted, budget=MAX_DESIGN_FILES)
        return [node for node in nodes if any(path.startswith(prefix) for path, _ in node.identity)]

    @cached_property
    def _snapshot_text(self) -> str:
        return (layout.read_bytes(self._files.path("dom-snapshot.txt")) or b"").decode(errors="replace")

    @cached_property
    def _snapshot(self) -> Seen | None:
        try:
            return read_snapshot(self._snapshot_text)
        except ScopekitError:
            return None

    def _seen_at(self, ref: str) -> Seen | None:
        try:
            return in_snapshot(self._snapshot, read_ref(ref)) if self._snapshot else None
        except ScopekitError:
            return None

    def _locate(self, evidence: Json) -> Located:
        """One unreadable comment or override must not keep the others from being answered."""
        answers = self.graph.until_changed(_answers)
        key = tuple((name, value if isinstance(value, str) else repr(value)) for name, value in evidence.items())
        if key not in answers:
            if len(answers) >= KEPT_ANSWERS:
                del answers[next(iter(answers))]
            try:
                answers[key] = locate(self.graph, evidence)
            except ScopekitError as error:
                answers[key] = Located("none", [], None, (Note("not-found", error.message),))
        return answers[key]


def require_exact(ref: str, located: Located) -> Located:
    if located.status == "exact":
        return located
    if note := next((note for note in located.notes if note.code in ("stale-ref", "not-found")), None):
        raise Refused(*note)
    if located.status == "none":
        raise Refused("not-found", f"No element in the source fits {ref}.")
    raise Refused("ambiguous", f"The source does not show which element {ref} is: {_candidates(located)}.")


def source_lines(located: Located) -> dict[str, str]:
    if located.status != "exact":
        return {"source": f"ambiguous: {_candidates(located)}" if located.matches else "not found"}
    match = located.matches[0]
    return dict(zip(("source", "callsite"), map(_position, (match.site, *match.call_sites)), strict=False))


def enclosing_key(node: Node) -> str | None:
    """The key of the `components` entry that would style a node. The host passes over one-letter names."""
    within = node.context.within
    while within and len(within.name) < 2:
        within = within.outer
    return f"{within.name}|unknown-source|{node.tag}" if within and not node.styled else None


def _position(site: Markup) -> str:
    return f"{site.path}:{site.element.line}:{site.element.column}"


def _candidates(located: Located) -> str:
    places = list(dict.fromkeys(_position(match.site) for match in located.matches))
    return ", ".join(places[:SHOWN_CANDIDATES]) + ", …" * (len(places) > SHOWN_CANDIDATES)


def _common(match: Match, others: list[Match]) -> list[Node]:
    def keys(node: Node) -> object:
        return node.identity, node.row and node.row.position

    allowed = {keys(node) for other in others for node in other.instances}
    return [node for node in match.instances if keys(node) in allowed]


def _reads_as(node: Node, seen: Seen, entry: Json) -> bool:
    """Whether the element showed every text that the source gives it now."""
    shown = {squash(text) for text in (*seen.texts, entry.get("promotedText") or "")}
    return not seen.all_children or node.gap or shown.issuperset(texts_of(node).required_texts)


def _stale(message: str, matches: list[Match]) -> Located:
    return Located("ambiguous" if matches else "none", matches, None, (Note("stale-ref", message),))


def _exactly(nodes: list[Node], call_sites: list[Markup]) -> Located:
    return Located("exact", [Match(nodes[0], [], call_sites, nodes, nodes[0].site)])


def _answers(_: Graph) -> dict[object, Located]:
    return {}

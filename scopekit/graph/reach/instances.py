"""The instances of written elements, made only as far up their callers as a question needs.

An instance starts in the view of the component that writes it. *Lifting* it gives the same element as each caller shows
it, with that caller's props and parents. Invariant: no use is dropped. Where callers are left unopened, the instance
that was to be lifted stays in the answer, and stands for them all.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from scopekit.graph.interpret.values import Markup, Row
from scopekit.graph.reach.callers import Callers, Spot
from scopekit.graph.reach.descent import Goal, find
from scopekit.graph.reach.references import NOWHERE
from scopekit.graph.render.nodes import Call, Instance, Node, Place, Showing, ancestors, nodes_in, unfolded
from scopekit.graph.render.views import View, Views

MAX_CALLER_FILES = 32  # That one climb opens, besides those on the way to the instance that is asked about.
MAX_LEVELS = 48  # Of callers above an instance.
Item = TypeVar("Item", bound=Instance)


class Lifted(NamedTuple, Generic[Item]):
    instances: list[Item]
    is_whole: bool
    """There is no further caller, and none that could not be followed."""
    files: int
    unread: Collection[str] = ()
    """The files that may call it too, and are not read."""


class Instances:
    def __init__(self, callers: Callers, views: Views) -> None:
        self._callers, self._views = callers, views

    def written_at(self, path: str, start: int) -> list[Instance]:
        """An element in the view of whatever holds it: its nodes if its tag is the DOM's, and else its calls."""
        element = next((each for each in self._callers.index.summary(path).elements if each.start == start), None)
        goal = Goal(((path, start),), Node if element and isinstance(element.tag, str) else Call, frozenset())
        found = (find(view, goal).instances for view in self._views.around(path, start))
        return next(filter(None, found), [])

    def of(self, path: str, start: int, along: Collection[Place] = ()) -> list[Node]:
        """The nodes that the element at this byte offset makes itself."""
        return [node for node in self.tops(path, start, along) if node.site.place == (path, start)]

    def tops(self, path: str, start: int, along: Collection[Place] = ()) -> list[Node]:
        """Those, or the outermost nodes of the component that it calls."""
        return [node for each in self.climb(self.written_at(path, start), along=along) for node in tops_of(each)]

    def is_open(self, instance: Instance) -> bool:
        """Whether it stands for the instances that some callers make."""
        lifted = self.lift(instance, limit=2) if instance.stray else None
        return bool(lifted and (lifted.instances or lifted.unread or lifted.files >= 2))

    def climb(
        self,
        instances: Iterable[Item],
        keep: Callable[[Item], object] | None = None,
        along: Collection[Place] = (),
        budget: int = MAX_CALLER_FILES,
    ) -> list[Item]:
        """Lift them level by level while the budget of files lasts, and to the top where they come through `along`."""
        preferred = dict.fromkeys((path for path, _ in along), 1.0)
        seen = dict.fromkeys(instances)
        pending = deque((each, 0) for each in seen)
        paid: dict[tuple[View, tuple[Place, ...]], int] = {}
        found: list[Item] = []
        while pending:
            instance, level = pending.popleft()
            key = instance.context.view, instance.identity
            is_asked = instance.identity[-1] in along
            limit = paid.get(key, max(budget, len(preferred) + 1) if is_asked else budget)
            if not instance.stray or limit <= 0 or level > MAX_LEVELS:
                found.append(instance)
                continue
            lifted = self.lift(instance, preferred, limit)
            if key not in paid:
                paid[key] = limit
                budget -= lifted.files - is_asked
            if not (lifted.instances and lifted.is_whole):
                found.append(instance)
            for each in lifted.instances:
                if each not in seen and (keep is None or keep(each)):
                    seen[each] = None
                    pending.append((each, level + 1))
        return found

    def only_way_up(self, instance: Item) -> Item:
        """As far up as there is just one caller."""
        for _ in range(MAX_LEVELS):
            if not (lifted := self.only_caller(instance)):
                break
            instance = lifted
        return instance

    def only_caller(self, instance: Item) -> Item | None:
        lifted = self.lift(instance, limit=2) if instance.stray else None
        return lifted.instances[0] if lifted and lifted.is_whole and len(lifted.instances) == 1 else None

    def lift(
        self, instance: Item, preferred: Mapping[str, float] | None = None, limit: int = MAX_CALLER_FILES
    ) -> Lifted[Item]:
        """The instance as its view's callers show it, in up to `limit` files."""
        source = instance.context.view
        way, files, holders = _way_to(instance)
        search = self._callers.search(source.path, source.unit, preferred)
        found: dict[Instance, None] = {}
        is_whole, opened = True, 0
        for spots in search:
            if opened >= limit:
                is_whole = False
                break
            opened += 1
            for outermost, group in self._by_view(spots).items():
                if id(outermost.holder) in holders or (outermost.path, outermost.unit) == (source.path, source.unit):
                    is_whole = is_whole and outermost.path == source.path  # Recursion has no last instance.
                    continue
                places = way.union((spot.path, spot.start) for spot in group if spot.start != NOWHERE)
                goal = Goal(instance.identity, type(instance), places, files.union(*(it.way for it in group)), source)
                answers = (find(view, goal) for spot in group for view in self._views.of_spot(spot))
                if answer := next((each for each in answers if each.is_sure), None):
                    found.update(dict.fromkeys(answer.instances))
                elif not outermost.is_component:
                    search.go_on_from(group[0])
                elif outermost.holder and any(spot.is_direct for spot in group):
                    is_whole = False
        return Lifted(_counterparts(instance, found), is_whole and not search.unread, opened, search.unread)

    def _by_view(self, spots: list[Spot]) -> dict[View, list[Spot]]:
        groups: dict[View, list[Spot]] = {}
        for spot in spots:
            if view := next(self._views.of_spot(spot), None):
                groups.setdefault(view, []).append(spot)
        return groups


def tops_of(instance: Instance) -> Iterator[Node]:
    if isinstance(instance, Node):
        yield instance
    elif isinstance(instance, Call):
        made = nodes_in(unfolded(instance.parts), portals=True)
        yield from (node for node in made if instance.site.place in node.identity)


def _way_to(instance: Instance) -> tuple[frozenset[Place], frozenset[str], set[int]]:
    """The calls and the files of routes between a view's start and an instance, and the components that they enter."""
    places, files, holders = set[Place](), set[str](), set[int]()
    places.update(each.site.place for each in ancestors(instance.context.outer))
    use = instance.context.use
    while use:
        holders.update(map(id, use.entered))
        if type(use) is Call:
            places.add(use.site.place)
        elif type(use) is Showing and use.route:
            files.update(use.route.files)
            places.update(each.place for each in use.route.shown() if type(each) is Markup)
        use = use.context.use
    return frozenset(places), frozenset(files), holders


def _counterparts(instance: Item, lifted: Iterable[Instance]) -> list[Item]:
    """Those that are the same row and the same call as the instance, and have its parent if any of them does."""
    sites = [instance.site, *instance.site.callers()]

    def is_same(other: Instance) -> bool:
        pairs = zip(sites, (other.site, *other.site.callers()), strict=False)
        return all(
            own.frame.call_end in (0, theirs.frame.call_end) and _is_same_row(own.frame.row, theirs.frame.row)
            for own, theirs in pairs
        )

    same: list[Item] = list(filter(is_same, lifted))  # type: ignore[arg-type]
    if len(same) > 1 and (parent := instance.context.parent):
        place = parent.site.place
        return [each for each in same if each.context.parent and each.context.parent.site.place == place] or same
    return same


def _is_same_row(own: Row | None, other: Row | None) -> bool:
    while own and other:
        if own.position is not None and other.position not in (None, own.position):
            return False
        written = getattr(own.item, "path", ""), getattr(own.item, "start", 0)
        if written[0] and written != (getattr(other.item, "path", ""), getattr(other.item, "start", 0)):
            return False
        own, other = own.outer, other.outer
    return True

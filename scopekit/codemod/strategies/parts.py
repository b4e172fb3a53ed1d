"""Style a part inside a MUI component, by a nested selector in the component's `sx`.

Invariant: on the page that was seen, the selector matches that part alone, and outranks what the library gives it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scopekit.codemod.plan import dependencies
from scopekit.codemod.strategies import inline
from scopekit.codemod.strategies.passing import carry
from scopekit.codemod.strategies.sx import spelled_for_sx

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Mark, Workspace
    from scopekit.locate.evidence.seen import Seen

_PART = re.compile(r"Mui[A-Z]\w*-[a-z]\w*")
# These repeat classes in their own selectors, to outrank the input that they are built on.
_FORCEFUL = ("MuiSelect-", "MuiNativeSelect-", "MuiAutocomplete-")


def set_on_part(work: Workspace, target: Target, name: str, value: str | None) -> Mark:
    target.require_level()
    selector = _selector(target)
    if selector is None or value is None or inline.is_set_elsewhere(target, name):
        raise dependencies.part_refusal(target)
    site, prop = carry(work, target, "sx")
    value = spelled_for_sx(work, site.path, name, value)
    return work.mark(site.path, work.writer(site.path).set_part_style(work.element(site), selector, name, value, prop))


def outermost_seen(target: Target) -> Seen | None:
    """The outermost element of the dependency's component, if the page shows all that is in it."""
    around = reversed(target.seen.lineage()) if target.seen else ()
    root = next((each for each in around if target.node.root_class in each.classes), None)
    return root if root and all(each.all_children and each.all_classes for each in root.walk()) else None


def _selector(target: Target) -> str | None:
    seen, root = target.seen, outermost_seen(target)
    if not (seen and root and target.node.library.startswith(dependencies.SYSTEM)) or seen is root:
        return None
    between = seen.lineage()[len(root.lineage()) - 1 : -1]
    if any(dependencies.has_state(each.classes) for each in between):
        return None
    others = {name for each in root.walk() if each is not seen for name in each.classes}
    # A part's first class names it. Later ones, unless they name a component, come and go with its props.
    names = list(filter(_PART.fullmatch, seen.classes))
    named = (name for name in names if name not in others and (name == names[0] or name.endswith("-root")))
    # A component in between may style the part by a selector as strong, and its rules come later.
    parent = "&" if len(between) == 1 and not dependencies.has_state(seen.classes) else "&&"
    if any(name.startswith(_FORCEFUL) for each in (*between, seen) for name in each.classes):
        parent = "&&&"
    return next((f"{parent} .{name}" for name in named), None)

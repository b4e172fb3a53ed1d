"""The declarations that compete for one property of one element, as things stood when the user looked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scopekit.codemod.strategies.conditions import holds
from scopekit.codemod.strategies.system import property_of_key
from scopekit.codemod.writers.placement import overlaps
from scopekit.graph.styles.cascade import Applied, Entrant, winner_of
from scopekit.graph.styles.catalog import styles_of
from scopekit.graph.styles.matching import MAYBE, NO, YES
from scopekit.parsers.css.sheet import Declaration

if TYPE_CHECKING:
    from scopekit.codemod.plan.target import Target
    from scopekit.codemod.plan.workspace import Workspace
    from scopekit.graph.render.nodes import Node

_SX_ONLY = ("typography", "padding-x", "padding-y", "margin-x", "margin-y")


class Contest:
    def __init__(self, work: Workspace, target: Target, name: str, node: Node | None = None) -> None:
        self.name = name
        self.applied: list[Applied] = []
        """Without the rules whose conditions did not hold. One whose conditions may have is in doubt."""
        self.dormant: list[Entrant] = []
        """What competes only under conditions that did not hold."""
        wish = target.wish
        for each in styles_of(work.graph).rules_for(node or target.node, None if node else target.seen):
            if each.pseudo_element:
                continue
            if each.rule.head == "sx":
                each = each._replace(rule=each.rule._replace(declarations=tuple(map(_in_css, each.rule.declarations))))
            state = min((holds(condition, wish.width, wish.everywhere) for condition in each.conditions), default=YES)
            if state == NO:
                self.dormant += self._entrants(each)
            else:
                doubt = f"it depends on {each.conditions[0]}" if state == MAYBE else each.doubt
                self.applied.append(each._replace(conditions=(), doubt=doubt))
        self.rivals = [entrant for each in self.applied for entrant in self._entrants(each)]
        self.winner = winner_of(self.applied, name)

    def _entrants(self, applied: Applied) -> list[Entrant]:
        return [Entrant(each, applied) for each in applied.rule.declarations if overlaps(self.name, each.name)]

    @property
    def is_won_by_force(self) -> bool:
        return self.winner is not None and self.winner.declaration.important

    @property
    def inline(self) -> list[Entrant]:
        """The inline declarations that set the property, or may."""
        own = (Entrant(each, it) for it in self.applied if it.kind == "inline" for each in it.rule.declarations)
        return [each for each in own if each.declaration.opaque or overlaps(self.name, each.declaration.name)]

    def would_win(self, home: Applied, has_utility: bool) -> bool:
        """Whether the property is sure to take effect as the last declaration of this rule."""
        is_important = any(each.important and each.name == self.name for each in home.rule.declarations)
        probe = Declaration(self.name, "", is_important, 0, 0, 0, 0, 0)
        rule = home.rule._replace(declarations=(*home.rule.declarations, probe))
        trial = home._replace(rule=rule, below_utilities=home.below_utilities and has_utility)
        winner = winner_of([trial if each is home else each for each in self.applied], self.name)
        return winner is not None and winner.declaration is probe and winner.certain


def _in_css(declaration: Declaration) -> Declaration:
    if declaration.name not in _SX_ONLY:
        return declaration
    key = declaration.name.replace("-x", "X").replace("-y", "Y")
    return declaration._replace(name=property_of_key(key, system=True))

"""Find or add the keyword by which a helper function lets its caller change one of its elements.

Invariant: a keyword counts only if it goes to that one attribute and nowhere else, and an added one changes nothing
for a caller that does not pass it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import libcst as cst

from scopekit.codemod.plan.draft import Draft
from scopekit.codemod.writers import python_source as py
from scopekit.errors import Refused
from scopekit.parsers.python.syntax import parse

_EMPTY = ("None", "{}", '""', "''")


class Helper:
    def __init__(self, draft: Draft, start: int) -> None:
        tree = parse(draft.source)
        function = next((node for node in tree.starting_at(start) if isinstance(node, cst.FunctionDef)), None)
        # A decorator may read the signature: a route's parameters come from the address.
        if function is None or function.decorators or function.name.value == "__init__":
            raise Refused("no-pass-through", f"The function at {draft.where(start)} is not a plain `def`.")
        self._draft, self._start, self._parameters = draft, start, function.params
        end = tree.span(function)[1]
        inside = [node for node in tree.nodes if start <= tree.span(node)[0] < end]
        labels = {node.keyword for node in inside if isinstance(node, cst.Arg)}
        self._words = [node.value for node in inside if isinstance(node, cst.Name) and node not in labels]

    def _is_used_once(self, name: str) -> bool:
        return self._words.count(name) == 2  # With the parameter itself.

    def keyword_for(self, value: cst.BaseExpression, positional: int) -> str | None:
        """The parameter that has the last word on `value`, unless the caller's `positional` arguments fill it."""
        name, listed = _carrier(self._draft, value), self._parameters
        for parameter in (*listed.params[max(0, positional - len(listed.posonly_params)) :], *listed.kwonly_params):
            keeps_default = parameter.default is None or py.text_of(self._draft, parameter.default) in _EMPTY
            if parameter.name.value == name and keeps_default and self._is_used_once(name):
                return name
        return None

    def forwards(self, keyword: str, call: cst.Call) -> bool:
        """Whether a keyword reaches the call, and nothing else, by `**`."""
        rest = self._parameters.star_kwarg
        if rest is None or keyword in self._words or not self._is_used_once(rest.name.value):
            return False
        return any(arg.star == "**" and py.text_of(self._draft, arg.value) == rest.name.value for arg in call.args)

    def free_name(self, names: Sequence[str]) -> str:
        for name in names:
            spelled = re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
            if spelled not in self._words:
                return spelled
        raise Refused("no-pass-through", f"{self._draft.where(self._start)} has no free name for a parameter.")

    def declare(self, name: str, default: str) -> None:
        """Add a last keyword."""
        draft, listed, text = self._draft, self._parameters, f"{name}={default}"
        named = [*listed.posonly_params, listed.posonly_ind, *listed.params, listed.star_arg, *listed.kwonly_params]
        items = [item for item in named if isinstance(item, cst.Param | cst.ParamSlash)]
        if items:
            py.append_item(draft, items, -1, text)
        else:
            at = py.span(draft, listed)[0]
            draft.insert(at, f"{text},{draft.separator(at)}" if listed.star_kwarg else text)


def _carrier(draft: Draft, value: cst.CSTNode) -> str | None:
    match value:
        case cst.Name():
            return value.value
        case cst.BooleanOperation(operator=cst.Or()) if py.text_of(draft, value.right) in _EMPTY:
            return _carrier(draft, value.left)
        case cst.Dict(elements=[*_, cst.StarredDictElement(value=last)]):
            return _carrier(draft, last)
    return None

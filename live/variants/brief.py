"""What the agent is told about a pick: enough to write variants without reading a file, and little more."""

import re
import textwrap
from typing import Any

from live.models import Brief, Code
from live.variants import bandit
from live.variants.guidance import GUIDANCE, Domain, domain_for, kind_of
from live.variants.target import Target
from scopekit.errors import ScopekitError
from scopekit.graph.interpret.values import Markup
from scopekit.graph.project import Graph
from scopekit.graph.styles.catalog import styles_of
from scopekit.locate.search.decision import Located
from scopekit.parsers.positions import indent_at
from scopekit.queries.answer import describe

MAX_CODE_CHARACTERS = 5000
MAX_RULES = 12
MAX_RULE_CHARACTERS = 500
MAX_TOKENS = 48
_REACH = ("uses", "repeated", "row", "entry", "library")
_UNSETTLED = {
    "ambiguous": "Several elements fit. Ask the user which is meant, and name it with `at`.",
    "none": "No element of this project fits. Check the selector, or name a file.",
}


def brief_for(
    graph: Graph, located: Located | None, owner: dict[str, Any], number: int, report: dict[str, Any] | None
) -> Brief:
    brief = Brief(pick=number, status=owner["status"], report=report, candidates=owner.get("candidates", []))
    if located is None:
        brief.element = _code(graph, owner["file"], 0, None, 1, 1)
        brief.notes.append("The target is a whole file, so each variant is a `patch` of it.")
    elif located.status != "exact":
        brief.notes.append(_UNSETTLED[located.status])
        return brief
    else:
        match = located.matches[0]
        brief.element = _markup(graph, match.site)
        brief.call_site = _markup(graph, match.call_sites[0]) if match.call_sites else None
        brief.component = owner["component"]
        brief.rules = _rules(graph, located)
        described: dict[str, Any] = dict(describe(graph, match.site, match.instances, match.call_sites))
        brief.reach = {key: described[key] for key in _REACH if key in described}
        if described.get("uses", 1) > 1 or described.get("repeated"):
            brief.notes.append(
                "This code makes other elements too. `style` and `text` keep to the picked one where that can be "
                "written, and so does `jsx` that replaces the `call_site`; for anything wider the user is asked."
            )
    brief.tokens = _tokens(graph, brief)
    return brief


def advise(root: str, target: Target, request: str | None, domain: Domain | None, wanted: int) -> Brief:
    """The target's brief, with the parts that depend on what was asked and on what was accepted before."""
    brief = target.brief.model_copy(deep=True)
    brief.request, brief.variants_wanted = request, wanted
    brief.domain = domain or domain_for(target.tag, request or "")
    brief.guidance = GUIDANCE[brief.domain]
    try:
        brief.accepted_before = bandit.advice(root, kind_of(target.tag))
    except ScopekitError as error:
        brief.notes.append(error.message)
    return brief


def _markup(graph: Graph, site: Markup) -> Code:
    element = site.element
    return _code(graph, site.path, element.start, element.end, element.line, element.column)


def _code(graph: Graph, path: str, start: int, end: int | None, line: int, column: int) -> Code:
    source = graph.index.source(path)
    text = textwrap.dedent(
        (indent_at(source, start) + source[start:end]).decode(errors="replace").replace("\r\n", "\n")
    )
    if len(text) > MAX_CODE_CHARACTERS:
        text = f"{text[:MAX_CODE_CHARACTERS]}\n… (cut here: read the file for the rest)"
    return Code(file=path, line=line, column=column, code=text)


def _rules(graph: Graph, located: Located) -> list[dict[str, Any]]:
    applied = styles_of(graph).rules_for(located.matches[0].node, located.seen)
    own = [each for each in applied if each.kind != "inline" and any(each.specificity) and each.rule.declarations]
    return [
        {
            "file": each.rule.path,
            "line": each.rule.line,
            "selector": each.selector,
            "declarations": "; ".join(f"{one.name}: {one.value}" for one in each.rule.declarations)[
                :MAX_RULE_CHARACTERS
            ],
            **({"when": list(each.conditions)} if each.conditions else {}),
        }
        for each in sorted(own, key=lambda each: not each.certain)[:MAX_RULES]
    ]


def _tokens(graph: Graph, brief: Brief) -> dict[str, str]:
    """The project's custom properties, those that the element uses first."""
    defined: dict[str, str] = {}
    for path in graph.index.with_suffix(".css", ".scss"):
        for rule in styles_of(graph).rules_in(path):
            if {":root", "html", "body"} & set(rule.selectors) and not rule.conditions:
                defined |= {one.name: one.value for one in rule.declarations if one.name.startswith("--")}
    used = set(re.findall(r"--[\w-]+", brief.model_dump_json(include={"element", "call_site", "rules"})))
    # Tailwind names a token without its namespace: `bg-brand-500` reads `--color-brand-500`.
    classes = (brief.report or {}).get("classList", ())
    used |= {name for name in defined for one in classes if one.endswith("-" + name[2:].partition("-")[2])}
    names = sorted((name for name in defined if not name.endswith("*")), key=lambda name: name not in used)
    return {name: defined[name][:80] for name in names[:MAX_TOKENS]}

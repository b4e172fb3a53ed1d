"""Fixtures that carry their answer, and pages written as HTML, for tests of the graph and of `locate`."""

import re
from html.parser import HTMLParser

from scopekit.graph.interpret.values import spellings
from scopekit.graph.project import Graph
from scopekit.graph.render.nodes import Alt, Loop, Node, Portal
from scopekit.parsers.css.sheet import HOLE
from tests.support.projects import split_files, write_project

MARK = re.compile(r"«(\w+)»")


def marked_project(root, fixture):
    """Write a fixture in which `«name»` stands before elements. Gives the graph, and each name's place."""
    places, files = {}, {}
    for path, text in split_files(fixture).items():
        while mark := MARK.search(text):
            *above, before = text[: mark.start()].split("\n")
            places[mark[1]] = path, len(above) + 1, len(before.encode("utf-16-le")) // 2 + 1
            text = text[: mark.start()] + text[mark.end() :]
        files[path] = text.encode()
    return Graph(str(write_project(root, files).resolve())), places


def all_nodes(graph):
    """Every instance of every element of a small project, each with all of its callers."""
    views = (view for path in graph.index.markup_files() for view in graph.spread.of_file(path))
    return graph.instances.climb(graph.spread.nodes(views), budget=10_000)


def place_of(site):
    return site.path, site.element.line, site.element.column


def outline(parts):
    """Parts on one line: `tag.class(content)`, `[a | b]` for choices, `{a}` for repeats, `?` if unknown."""
    return " ".join(map(_outline, parts))


def _outline(part):
    if isinstance(part, Node):
        classes = "".join(f".{use.name}{'' if use.certain else '?'}" for use in part.classes.uses)
        name = f"<{part.name or '?'}>" if part.gap else part.tag
        return name + classes.replace(HOLE, "*") + (f"({outline(part.content)})" if part.content else "")
    if isinstance(part, Alt):
        return f"[{' | '.join(map(outline, part.branches))}]".replace("| ]", "|]")
    if isinstance(part, Loop):
        return f"{{{outline(part.body)}}}"
    if isinstance(part, Portal):
        return f"portal({outline(part.body)})"
    return "/".join(text.strip().replace(HOLE, "?") for text in spellings(part.value))


class Page(HTMLParser):
    """HTML as a DOM snapshot. The element with a bare `picked` attribute is the one asked about."""

    def __init__(self, html):
        super().__init__()
        self._lines, self._counts, self.path = [], [0], None
        self.feed(html)

    @property
    def evidence(self):
        return {"dom": "\n".join(self._lines), "path": self.path}

    def handle_starttag(self, tag, attributes):
        self._counts[-1] += 1
        if ("picked", None) in attributes:
            self.path = ".".join(str(count - 1) for count in self._counts[1:])
        written = "".join(f' {name}="{value}"' for name, value in attributes if value is not None)
        self._write(f"<{tag}{written}>")
        self._counts.append(0)

    def handle_endtag(self, tag):
        self._counts.pop()
        self._write(f"</{tag}>")

    def handle_data(self, text):
        if text.strip():
            self._write(" ".join(text.split()))

    def _write(self, line):
        self._lines.append("  " * (len(self._counts) - 1) + line)


def mention(dom, **lines):
    fields = "".join(f"{key + ':':10}{value}\n" for key, value in {"dom": dom, **lines}.items())
    return {"mention": f"<mentioned-element>\n{fields}</mentioned-element>"}

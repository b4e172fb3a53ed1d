"""Read around a half-typed line.

One unclosed tag or bracket can turn a whole component into an error. Without that line, the rest often parses.
"""

from tree_sitter import Node, Tree

from scopekit.parsers.javascript.syntax import blank, damage, errors, parse

LINES_TRIED = 8
MAX_REPARSED_BYTES = 500_000
LOCAL_ERROR_BYTES = 300  # A larger error does not say where its cause is.
MAX_REPORTED = 10


def parse_around_errors(source: bytes, suffix: str) -> tuple[Tree, bytes, list[int]]:
    """A tree, the source that it describes (one line may be blank), and the rows that did not parse."""
    tree = parse(source, suffix)
    if not tree.root_node.has_error:
        return tree, source, []
    lines, suspects = source.split(b"\n"), _suspect_rows(tree.root_node)
    best, least = (tree, source, _rows(tree)), damage(tree)
    for row in suspects[: min(LINES_TRIED, MAX_REPARSED_BYTES // len(source))]:
        if len(lines[row]) < least:
            without = b"\n".join([*lines[:row], blank(lines[row]), *lines[row + 1 :]])
            tree = parse(without, suffix)
            if (lost := damage(tree) + len(lines[row])) < least:
                best, least = (tree, without, sorted({row, *_rows(tree)})), lost
    return best


def _rows(tree: Tree) -> list[int]:
    return list(dict.fromkeys(node.start_point.row for node in errors(tree.root_node)))[:MAX_REPORTED]


def _suspect_rows(root: Node) -> list[int]:
    """The rows of small errors and those above them, then the rows of brackets that were never closed."""
    small: set[int] = set()
    unclosed: set[int] = set()
    pending = [root]
    while pending:
        node = pending.pop()
        if (node.is_error or node.is_missing) and node.end_byte - node.start_byte < LOCAL_ERROR_BYTES:
            small.update((node.start_point.row, node.end_point.row))
        if node.is_error:
            unclosed.update(child.start_point.row for child in node.children if child.type in ("(", "{", "[", "<"))
        pending += (child for child in node.children if child.has_error)
    near = list(dict.fromkeys(row for at in sorted(small) for row in (at, max(at - 1, 0))))[: LINES_TRIED // 2]
    return near + sorted(unclosed.difference(near), reverse=True)

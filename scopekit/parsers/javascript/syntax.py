"""Parse with tree-sitter, masking the valid code that its grammars reject.

Invariant: masks keep every byte's offset, so read text from the original source and not from `Node.text`.
"""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser, Tree

MAX_TYPE_ARGUMENT_BYTES = 2_000

_DIALECTS = {".tsx": "tsx", ".ts": "typescript", ".mts": "typescript", ".cts": "typescript"}
# Each pattern, and the byte that stands in for every one that it matches. Compiled only for a file with an error.
_MASKS = (
    (rb"(?<!&)&(?!&)", b"|"),  # Valid wherever a lone `&` is, and also in JSX text and attributes, where `&` is not.
    (rb"(?<=\bexport )type(?= \*)|(?<=\bimport )defer(?= \*)", b" "),
    (rb"""(?<=["']) with \{[^{}\n]*\}(?=;|\r?\n)""", b" "),
    (rb"""\bimport\(\s*["'][^"'\n]*["']\s*\)(?=>|\.\w+(?:\[\]|<))""", b"_"),  # As a type.
    (rb"(?:(?<=<)|(?<=, ))(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| extends | = ))", b" "),
)


@cache
def _language(dialect: str) -> Language:
    if dialect == "javascript":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as grammar

    return Language(grammar.language_tsx() if dialect == "tsx" else grammar.language_typescript())


def parse(source: bytes, suffix: str) -> Tree:
    """The first reading with no error, or else the least damaged."""
    trees = []
    for dialect, text in _readings(source, _DIALECTS.get(suffix, "javascript")):
        parser = Parser(_language(dialect))
        tree = parser.parse(text)
        if tree.root_node.has_error and (masked := _without_stray_ands(text, tree.root_node)) != text:
            tree = parser.parse(masked)
        if not tree.root_node.has_error:
            return tree
        trees.append(tree)
    return min(trees, key=damage)


def _readings(source: bytes, dialect: str) -> Iterator[tuple[str, bytes]]:
    untagged = _without_tag_arguments(source) if dialect != "javascript" else source
    yield dialect, untagged
    for text in dict.fromkeys((untagged, source)):
        masked = text
        for pattern, filler in _MASKS:
            masked = re.sub(pattern, lambda match: blank(match[0], filler), masked)  # noqa: B023 (called at once)
        if masked != untagged:
            yield dialect, masked
    if dialect == "javascript":
        yield "tsx", masked  # Flow annotations mostly read as TypeScript.


def _without_tag_arguments(source: bytes) -> bytes:
    """Blank `<Props>` in ``styled.div<Props>`…` ``, which the grammar rejects or reads as two comparisons."""
    if b">`" not in source:
        return source
    masked = bytearray(source)
    for found in re.finditer(rb"(?<![/=])>`", source):
        end, depth = found.start() + 1, 0
        earliest = max(source.rfind(b"`", 0, end) + 1, end - MAX_TYPE_ARGUMENT_BYTES)
        for bracket in reversed(list(re.finditer(rb"<|(?<!=)>", source[earliest:end]))):
            depth += 1 if bracket[0] == b">" else -1
            if depth == 0:
                start = earliest + bracket.start()
                if re.fullmatch(rb"[\w)]<(?!/)(?:(?!\$\{).)*", source[start - 1 : end], re.DOTALL):
                    masked[start:end] = blank(source[start:end])
                break
    return bytes(masked)


def _without_stray_ands(source: bytes, root: Node) -> bytes:
    """Mask `&&` in JSX text. Only where it did not parse, since `||` would group an expression differently."""

    def mask(found: re.Match[bytes]) -> bytes:
        node = root.named_descendant_for_byte_range(*found.span())
        return blank(found[0], b"|") if node and node.is_error else found[0]

    return re.sub(rb"&&+", mask, source)


def blank(text: bytes, filler: bytes = b" ") -> bytes:
    return re.sub(rb"[^\r\n]", filler, text)


def errors(root: Node) -> list[Node]:
    """The outermost places that did not parse, in source order."""
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            found.append(node)
        elif node.has_error:
            pending.extend(reversed(node.children))
    return found


def damage(tree: Tree) -> int:
    return sum(node.end_byte - node.start_byte + 1 for node in errors(tree.root_node))

"""Parse with tree-sitter, masking the valid code that its grammars reject.

Invariant: masks keep every byte's offset, so read text from the original source and not from `Node.text`.
"""

import re
from functools import cache

from tree_sitter import Language, Node, Parser, Tree

_LONE_AMPERSAND = re.compile(rb"(?<!&)&(?![&=]|#?\w+;)")
_TYPED_TAG = re.compile(rb"\b(?:styled|css|keyframes|createGlobalStyle)\b[^`<;]{0,300}?(<[^`]{1,2000}>)`")
_TYPE_REEXPORT = re.compile(rb"(?<=\bexport )type(?= \*)")
_NOT_NEWLINE = re.compile(rb"[^\r\n]")


@cache
def _language(dialect: str) -> Language:
    if dialect == "javascript":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as grammar

    return Language(grammar.language_tsx() if dialect == "tsx" else grammar.language_typescript())


def parse(source: bytes, suffix: str) -> Tree:
    dialect = {".tsx": "tsx", ".ts": "typescript", ".mts": "typescript", ".cts": "typescript"}.get(suffix, "javascript")
    if dialect != "javascript" and b">`" in source:
        source = _TYPED_TAG.sub(_blank_type_arguments, source)
    tree = Parser(_language(dialect)).parse(source)
    if not tree.root_node.has_error:
        return tree
    # `|` is valid wherever a lone `&` is, and also in JSX text and attributes, where the grammar rejects `&`.
    masked = _TYPE_REEXPORT.sub(b"    ", _LONE_AMPERSAND.sub(b"|", source))
    retries = [(dialect, masked)] if masked != source else []
    if dialect == "javascript":
        retries.append(("tsx", masked))  # Flow annotations mostly read as TypeScript.
    for other, text in retries:
        again = Parser(_language(other)).parse(text)
        if not again.root_node.has_error:
            return again
        if _damage(again.root_node) < _damage(tree.root_node):
            tree = again
    return tree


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


def _damage(root: Node) -> int:
    return sum(node.end_byte - node.start_byte + 1 for node in errors(root))


def _blank_type_arguments(match: re.Match[bytes]) -> bytes:
    head = match[0][: match.start(1) - match.start()]
    return head + _NOT_NEWLINE.sub(b" ", match[1]) + b"`"

"""Evaluate the Sass expressions that decide which rules exist and what their selectors are.

Invariant: a result is right or it is `UNKNOWN`. Text, whole numbers, lists, maps and comparisons are computed;
colours and arithmetic on units are not, because they only ever end up in values, and those are shown as written.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping
from typing import TypeAlias

from scopekit.parsers.css.nesting import split_outside_brackets
from scopekit.parsers.css.sheet import HOLE

Value: TypeAlias = "str | bool | list[Value] | dict[str, Value] | Callable[[str], Value] | None"
"""A function takes its arguments as written, and stands among the variables as `name()`."""
UNKNOWN = HOLE
MAX_DEPTH = 24
MAX_SIZE = 10_000

_INTERPOLATION = re.compile(r"#\{((?:[^{}]|\{[^{}]*\})*+)\}")
_STRING = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""", re.DOTALL)
_VARIABLE = re.compile(r"(?:[\w-]+\.)?(\$[\w-]+)")
_CALL = re.compile(r"([\w.-]*)\((.*)\)", re.DOTALL)
_INTEGER = re.compile(r"-?\d{1,9}")
_WORDS: dict[str, Value] = {"true": True, "false": False, "null": None}
_PRECEDENCE = (("or",), ("and",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
_ON_INTEGERS: dict[str, Callable[[int, int], int | bool]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def variable_name(written: str) -> str:
    """Sass takes `-` and `_` as the same letter. Namespaces are dropped."""
    return written.rpartition(".")[2].replace("_", "-")


def is_unknown(value: Value) -> bool:
    return isinstance(value, str) and HOLE in value


def truth(value: Value) -> bool | None:
    return None if value == UNKNOWN else value is not None and value is not False


def items(value: Value) -> list[Value]:
    if isinstance(value, dict):
        return [[key, item] for key, item in value.items()]
    return value if isinstance(value, list) else [value]


def as_text(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(item if isinstance(item, str) else UNKNOWN for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else "" if value is None else UNKNOWN


def as_integer(value: Value) -> int | None:
    return int(value) if isinstance(value, str) and _INTEGER.fullmatch(value) else None


def interpolate(text: str, variables: Mapping[str, Value], depth: int = 0) -> str:
    if "#{" not in text:
        return text
    result = _INTERPOLATION.sub(lambda hole: as_text(evaluate(hole[1], variables, depth + 1)), text)
    return result if len(result) <= MAX_SIZE else UNKNOWN


def evaluate(text: str, variables: Mapping[str, Value], depth: int = 0) -> Value:
    if depth > MAX_DEPTH:
        return UNKNOWN
    text = text.strip()
    parts = split_outside_brackets(text)
    if len(parts) != 1 or text.endswith(","):
        return [evaluate(part, variables, depth + 1) for part in parts]
    words = split_outside_brackets(text, " ")
    if len(words) == 1:
        return _atom(text, variables, depth)
    for operators in _PRECEDENCE:
        for at in range(len(words) - 2, 0, -1):
            if words[at] in operators:
                left, right = (evaluate(" ".join(side), variables, depth + 1) for side in (words[:at], words[at + 1 :]))
                return _operate(words[at], left, right)
    if words[0] == "not":
        holds = truth(evaluate(text[3:], variables, depth + 1))
        return UNKNOWN if holds is None else not holds
    return [_atom(word, variables, depth) for word in words]


def _atom(text: str, variables: Mapping[str, Value], depth: int) -> Value:
    if string := _STRING.fullmatch(text):
        return interpolate((string[1] or string[2] or "").replace("\\\\", "\\"), variables, depth)
    if variable := _VARIABLE.fullmatch(text):
        return variables.get(variable_name(variable[1]), UNKNOWN)
    if call := _CALL.fullmatch(text):
        if callable(function := variables.get(f"{variable_name(call[1])}()")):
            return function(call[2])
        parts = split_outside_brackets(call[2])
        if call[1]:
            return _call(
                call[1].replace(".", "-").replace("string-", "str-"),
                [evaluate(part, variables, depth + 1) for part in parts],
            )
        pairs = [split_outside_brackets(part, ":") for part in parts]
        if not pairs or any(len(pair) != 2 for pair in pairs):
            return evaluate(call[2], variables, depth + 1)
        return {
            as_text(evaluate(key, variables, depth + 1)): evaluate(item, variables, depth + 1) for key, item in pairs
        }
    if text == "&":
        return variables.get(text, UNKNOWN)
    text = interpolate(text, variables, depth)
    return UNKNOWN if "$" in text else _WORDS.get(text, text)


def _operate(sign: str, left: Value, right: Value) -> Value:
    if sign in ("and", "or"):
        holds = truth(left)
        return UNKNOWN if holds is None else right if holds == (sign == "and") else left
    if sign in ("==", "!="):
        comparable = not any(is_unknown(side) or isinstance(side, list | dict) for side in (left, right))
        return (left == right) == (sign == "==") if comparable else UNKNOWN
    first, second = as_integer(left), as_integer(right)
    if first is not None and second is not None and sign in _ON_INTEGERS:
        result = _ON_INTEGERS[sign](first, second)
        return result if isinstance(result, bool) else str(result)
    if sign == "+" and isinstance(left, str) and isinstance(right, str) and not left[:1].isdigit():
        return left + right if (left, right) != (UNKNOWN, UNKNOWN) and len(left) + len(right) <= MAX_SIZE else UNKNOWN
    return UNKNOWN


def _call(name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case "map-get" | "map-has-key", [dict() | [] as table, str(key)] if HOLE not in key + "".join(table):  # type: ignore[arg-type]
            entries = table if isinstance(table, dict) else {}
            return entries.get(key) if name == "map-get" else key in entries
        case "map-keys", [dict(table)]:
            return [*table]
        case "map-merge", [dict(first), dict(second)]:
            return first | second
        case "length" | "list-length", [value] if not is_unknown(value):
            return str(len(items(value)))
        case "nth" | "list-nth", [list(values), position] if 0 < (at := as_integer(position) or 0) <= len(values):
            return values[at - 1]
        case "if", [test, then, otherwise] if (holds := truth(test)) is not None:
            return then if holds else otherwise
        case "unquote" | "str-unquote" | "quote" | "str-quote", [value]:
            return value
        case "index" | "list-index", [value, str(item)] if HOLE not in as_text(items(value)) + item:
            return str(items(value).index(item) + 1) if item in items(value) else None
        case "append" | "list-append", [value, item, *_] if not is_unknown(value) and len(items(value)) < MAX_SIZE:
            return [*items(value), item]
        case "set-nth" | "list-set-nth", [value, position, item] if not is_unknown(value) and as_integer(position):
            changed = [item if str(at) == position else each for at, each in enumerate(items(value), 1)]
            return changed if len(changed) > 1 else changed[0] if changed else UNKNOWN
        case _, [str(text), *rest] if HOLE not in text:
            return _on_text(name, text, rest)
    return UNKNOWN


def _on_text(name: str, text: str, arguments: list[Value]) -> Value:
    match name, arguments, [as_integer(each) for each in arguments]:
        case "str-length", [], _:
            return str(len(text))
        case "str-index", [str(part)], _ if HOLE not in part:
            return str(text.index(part) + 1) if part in text else None
        case "str-slice", _, [int(first)] if first >= 0:
            return text[max(first - 1, 0) :]
        case "str-slice", _, [int(first), int(last)] if first >= 0 and last >= 0:
            return text[max(first - 1, 0) : last]
    return UNKNOWN

"""Read evidence as people and tools hand it over, and check its shape."""

from __future__ import annotations

import json
import re
from typing import Any

from scopekit.errors import ScopekitError

MAX_EVIDENCE_BYTES = 32_000_000
_TEXT_KEYS = ("selector", "mention", "ref", "design", "snapshot", "dom", "path", "at", "url")
_NAMING_KEYS = ("selector", "mention", "pick", "ref", "snapshot", "dom", "at")
_BLOCK = re.compile(r"^[ \t>]*<mentioned-element>", re.MULTILINE)


def bad_evidence(message: str) -> ScopekitError:
    return ScopekitError("bad-evidence", message)


def read_evidence(data: bytes) -> list[dict[str, Any]]:
    """One evidence object, a bare pick report, or any text that holds `<mentioned-element>` blocks."""
    if len(data) > MAX_EVIDENCE_BYTES:
        raise bad_evidence(f"The evidence is over {MAX_EVIDENCE_BYTES // 10**6} MB. Describe one element.")
    text = data.decode("utf-8-sig", errors="replace").strip()
    if not text.startswith("{") and (blocks := _BLOCK.split(text)[1:]):
        return [{"mention": "<mentioned-element>" + block} for block in blocks]
    try:
        return [checked(json.loads(text))]
    except (ValueError, RecursionError) as error:
        raise bad_evidence(
            f"The evidence is neither JSON ({error}) nor text with a <mentioned-element> block."
        ) from None


def checked(evidence: object) -> dict[str, Any]:
    if not isinstance(evidence, dict):
        raise bad_evidence('Evidence is a JSON object, such as {"selector": ".cart button"}.')
    given = {key: value for key, value in evidence.items() if value is not None}
    if "tagName" in given:
        given = {"pick": given} | {key: given[key] for key in ("url", "dom", "path", "hint") if key in given}
    for key in _TEXT_KEYS:
        if not isinstance(given.get(key, ""), str):
            raise bad_evidence(f"The evidence's `{key}` must be text.")
    for key in ("pick", "hint"):
        if not isinstance(given.get(key, {}), dict):
            raise bad_evidence(f"The evidence's `{key}` must be an object.")
    if not any(key in given for key in _NAMING_KEYS):
        raise bad_evidence(f"The evidence names no element. Give one of: {', '.join(_NAMING_KEYS)}.")
    if ("snapshot" in given or "dom" in given) and "path" not in given and "ref" not in given:
        raise bad_evidence("A snapshot needs a `path` to the element, such as 0.2.1.")
    return given

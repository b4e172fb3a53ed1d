"""Turn a unified diff, or a patch in Codex's `apply_patch` format, into the contents that it would leave.

Invariant: a patch fits line for line or is refused; only line endings and a BOM may differ. Lines that it does not
change keep their bytes, and a line that it adds takes its neighbour's ending.
"""

import os
import re
from codecs import BOM_UTF8, escape_decode
from collections.abc import Iterator
from typing import NamedTuple

from scopekit.errors import Refused, ScopekitError
from scopekit.transaction.change import Change, as_text, combined, path_inside, read_file, real_path
from scopekit.transaction.diff import split_lines

MAX_PATCH_BYTES = 32 << 20
CODEX_START = b"*** Begin Patch"


class Chunk(NamedTuple):
    lines: list[tuple[bytes, bytes]]
    """Each line's mark (space, `-` or `+`) and its text."""
    line: int | None = None
    """Where a unified diff says that it starts, from 0. Codex gives no numbers."""
    after: tuple[bytes, ...] = ()
    """Lines to find first."""
    at_end: bool = False


class FilePatch(NamedTuple):
    """`source` is None for a new file, and `target` for a deleted one."""

    source: str | None
    target: str | None
    chunks: list[Chunk]
    mode: int | None = None
    copy: bool = False


def read_patch(root: str, patch: bytes, folder: str = "") -> list[Change]:
    """The changes that a patch asks for; its paths start from `folder`. Files outside the root are never read."""
    if len(patch) > MAX_PATCH_BYTES:
        raise ScopekitError("too-large", f"The patch is over {MAX_PATCH_BYTES >> 20} MB. Split it.")
    if b"\r" in patch and b"\n" not in patch.rstrip():
        raise ScopekitError("bad-patch", "The patch's lines end in CR alone. Save it with LF or CRLF.")
    lines = split_lines(patch.removeprefix(BOM_UTF8))
    first = next((line for line in lines if line.lstrip().startswith((CODEX_START, b"--- ", b"diff "))), b"")
    codex = CODEX_START in first
    steps: list[Change] = []
    contents: dict[str, bytes | None] = {}

    def content_of(name: str) -> bytes | None:
        real = path_inside(root, os.path.join(folder, name))
        return contents[real] if real in contents else read_file(root, real)

    def put(name: str, content: bytes | None, mode: int | None = None) -> None:
        real = path_inside(root, os.path.join(folder, name), follow=content is not None)
        steps.append(Change(real, content_of(name), content, mode))
        contents[real] = content

    files = list(_codex_files(lines) if codex else _unified_files(lines))
    if not files:
        message = "The input changes no file. Give a unified diff in UTF-8, as `git diff --no-color` prints it."
        raise ScopekitError("bad-patch", message)
    for source, target, chunks, mode, copy in files:
        outside = [name for name in (source, target) if name and real_path(root, os.path.join(folder, name)) is None]
        if outside:
            steps.append(Change(os.path.join(folder, outside[0]), None, b""))  # For the guard to refuse by name.
            continue
        old = b"" if source is None else content_of(source)
        if old is None and source == target and all(mark == b"+" for c in chunks for mark, _ in c.lines):
            old = b""  # `diff -N` names a new file on both sides.
        if old is None:
            raise Refused("patch-mismatch", f"The patch changes {source}, which does not exist. Check its paths.")
        if target and target != source and not codex and content_of(target) is not None:
            raise Refused("patch-mismatch", f"The patch creates {target}, which exists. Make the patch again.")
        new = _patched(source or target or "", old, chunks)
        if target is None and chunks and new.removeprefix(BOM_UTF8):
            raise Refused("patch-mismatch", f"{source} holds more than the patch deletes. Make the patch again.")
        if source and target and source != target and os.path.exists(moved := os.path.join(root, folder, source)):
            mode = os.stat(moved).st_mode & 0o777
        if source and source != target and not copy:
            put(source, None)
        if target:
            put(target, new, mode)
    return combined(steps)


def _bad(number: int, problem: str) -> ScopekitError:
    return ScopekitError("bad-patch", f"Line {number} of the patch {problem}. Make the patch again.")


def _bare(line: bytes) -> bytes:
    return line.removesuffix(b"\n").removesuffix(b"\r")


def _unified_files(lines: list[bytes]) -> Iterator[FilePatch]:
    at = 0
    while at < len(lines):
        line = _bare(lines[at])
        file = None
        if line.startswith(b"diff --git "):
            file, at = _git_header(lines, at)
        elif line.startswith((b"@@ ", b"Binary files ")):
            raise _bad(at + 1, "is a hunk with no `---` and `+++` lines before it, or a binary change")
        if _names_follow(lines, at):
            file = _named(file, lines, at)
            at = _read_hunks(lines, at + 2, file.chunks)
        elif file is None:
            at += 1
        elif file.source == file.target or "" in (file.source, file.target):
            raise _bad(at, "is followed by no hunk")
        if file:
            yield file


def _named(header: FilePatch | None, lines: list[bytes], at: int) -> FilePatch:
    """The file that a `---` and a `+++` line name. Only git's header can make two names a rename."""
    source, target = _name(lines[at][4:]), _name(lines[at + 1][4:])
    if not source and not target:
        raise _bad(at + 1, "names no file")
    if header is None or "" in (header.source, header.target):
        path = _one_path(source, target) if source and target else re.sub("^[ab]/", "", source or target or "")
        return (header or FilePatch(None, None, []))._replace(source=source and path, target=target and path)
    for name, known in ((source, header.source), (target, header.target)):
        if name and known not in (name, name.partition("/")[2]):
            raise _bad(at + 1, "names another file than the `diff --git` line before it")
    return header._replace(source=source and header.source, target=target and header.target)


def _one_path(old: str, new: str) -> str:
    """`a/x b/x` and `old/x new/x` name two trees, and `x.orig x` a backup."""
    tail = old.partition("/")[2]
    if old != new and tail and tail == new.partition("/")[2]:
        return tail
    return min(new.removeprefix("b/"), old.removeprefix("a/"), key=lambda name: (os.path.isabs(name), len(name)))


def _names_follow(lines: list[bytes], at: int) -> bool:
    return [line[:4] for line in lines[at : at + 2]] == [b"--- ", b"+++ "]


def _name(field: bytes) -> str | None:
    field = field.partition(b"\t")[0] if b"\t" in field else field.rstrip()
    if len(field) > 1 and field.startswith(b'"') and field.endswith(b'"'):
        field = re.sub(rb'\\([0-3][0-7]{2}|[abtnvfr"\\])', lambda escape: escape_decode(escape[0])[0], field[1:-1])
    return None if field == b"/dev/null" else as_text(field)


def _git_header(lines: list[bytes], at: int) -> tuple[FilePatch, int]:
    names = _bare(lines[at]).removeprefix(b"diff --git ")
    old, new = (_name(half) or "" for half in (names[: len(names) // 2], names[len(names) // 2 + 1 :]))
    # With two different names the line cannot be split for sure, and the lines after it must tell.
    path = new if old == new else new.partition("/")[2] if old.partition("/")[2] == new.partition("/")[2] else ""
    file = FilePatch(path, path, [])
    while (at := at + 1) < len(lines):
        line = _bare(lines[at])
        if line.startswith((b"old mode", b"GIT binary", b"Binary files")) or line.endswith((b" 120000", b" 160000")):
            raise ScopekitError(
                "bad-patch", f"Line {at + 1} of the patch changes a mode, link or binary. Do it by hand."
            )
        if line.startswith(b"new file mode"):
            file = file._replace(source=None, mode=0o755 if line.endswith(b"755") else None)
        elif line.startswith(b"deleted file mode"):
            file = file._replace(target=None)
        elif line.startswith((b"rename from ", b"copy from ")):
            file = file._replace(source=_name(line.split(b" ", 2)[2]), copy=line.startswith(b"copy"))
        elif line.startswith((b"rename to ", b"copy to ")):
            file = file._replace(target=_name(line.split(b" ", 2)[2]))
        elif not line.startswith((b"index ", b"similarity ", b"dissimilarity ")):
            break
    if file.source is None and file.target is None:
        raise _bad(at, "names no file")
    return file, at


def _read_hunks(lines: list[bytes], at: int, chunks: list[Chunk]) -> int:
    while at < len(lines) and lines[at].startswith(b"@@"):
        header = re.match(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@", lines[at])
        if not header:
            raise _bad(at + 1, "is not a hunk header such as `@@ -3,2 +3,2 @@`")
        old, new = int(header[2] or 1), int(header[3] or 1)
        chunk = Chunk([], max(0, int(header[1]) - (old > 0)))
        miscounted = _bad(at + 1, "starts a hunk whose line counts are wrong (Codex's patch format needs none)")
        at += 1
        while old or new:
            line = lines[at] if at < len(lines) else b"?"
            # Editors strip the space from an empty context line.
            mark, text = (line[:1], line[1:]) if _bare(line) else (b" ", line)
            old, new = old - (mark != b"+"), new - (mark != b"-")
            if mark not in b" +-" or old < 0 or new < 0:
                raise miscounted
            at += 1
            text = text.removesuffix(b"\n")
            if at < len(lines) and lines[at].startswith(b"\\"):
                at += 1
            else:
                text += b"\n"
            chunk.lines.append((mark, text))
        while at < len(lines) and lines[at].isspace():
            at += 1
        more = at < len(lines) and lines[at][:1] in b" +-"
        if more and not _names_follow(lines, at) and _bare(lines[at]) != b"-- ":  # The last is a mail's signature.
            raise miscounted
        chunks.append(chunk)
    if not chunks:
        raise _bad(at, "is followed by no hunk")
    return at


def _codex_files(lines: list[bytes]) -> Iterator[FilePatch]:
    file: FilePatch | None = None
    inside = False
    for number, line in enumerate(lines, 1):
        # Within an update, a line that starts with a space is context, whatever it says.
        updating = file is not None and file.source is not None and file.target is not None
        word = line.rstrip() if updating else line.strip()
        header = re.fullmatch(rb"\*\*\* (Add File|Delete File|Update File|Move to): (.+)", word)
        if not inside:
            inside = word.endswith(CODEX_START)
        elif word == b"*** End Patch" or (header and header[1] != b"Move to"):
            if file:
                yield file
            file, inside = None, header is not None
            if header:
                path = as_text(header[2].strip())
                file = FilePatch(None if header[1] == b"Add File" else path, path, [])
                file = file._replace(target=None) if header[1] == b"Delete File" else file
        elif file and updating and header:
            file = file._replace(target=as_text(header[2].strip()))
        elif file and updating and word.startswith(b"@@"):
            outer = file.chunks.pop().after if file.chunks and not file.chunks[-1].lines else ()
            file.chunks.append(Chunk([], after=(*outer, _bare(line)[3:]) if word[2:] else outer))
        elif file and file.chunks and word == b"*** End of File":
            file.chunks[-1] = file.chunks[-1]._replace(at_end=True)
        elif file and file.target and (line[:1] == b"+" or (updating and (line[:1] in b" -" or not word))):
            if not file.chunks:
                file.chunks.append(Chunk([]))
            file.chunks[-1].lines.append((line[:1], line[1:]) if _bare(line) else (b" ", line))
        elif word:
            raise _bad(number, "is neither a header nor a line that starts with a space, `-` or `+`")
    if inside:
        raise _bad(len(lines), "is not `*** End Patch`")


def _patched(path: str, content: bytes, chunks: list[Chunk]) -> bytes:
    old = split_lines(content)
    keys = [_bare(line) for line in old]
    keys[:1] = [key.removeprefix(BOM_UTF8) for key in keys[:1]]
    new: list[bytes] = []
    at = drift = 0
    keeps_bom = content.startswith(BOM_UTF8)
    for chunk in chunks:
        start = _find(path, keys, chunk, at, drift)
        drift = start - (chunk.line or 0)
        new += old[at:start]
        at = start
        wanted = [text for mark, text in chunk.lines if mark != b"+"]
        # A diff of these very bytes is taken at its word, endings and all.
        exact = chunk.line is not None and bool(wanted) and old[at : at + len(wanted)] == wanted
        keeps_bom &= not (exact and at == 0)
        for mark, text in chunk.lines:
            if mark == b"+":
                new.append(text if exact or not text.endswith(b"\n") else _ended(text, old, at))
            elif mark == b" ":
                new.append(old[at])
            at += mark != b"+"
    new += old[at:]
    new[:-1] = [line if line.endswith(b"\n") else _ended(line + b"\n", old, len(old)) for line in new[:-1]]
    if new and old and not old[-1].endswith(b"\n") and chunks and chunks[-1].line is None:
        new[-1] = _bare(new[-1])  # Codex's format cannot say that the last line has no ending.
    if keeps_bom:
        return BOM_UTF8 + b"".join(line.removeprefix(BOM_UTF8) for line in new)
    return b"".join(new)


def _ended(text: bytes, old: list[bytes], at: int) -> bytes:
    for index in (at - 1, at, at - 2):
        if 0 <= index < len(old) and old[index].endswith(b"\n"):
            return _bare(text) + (b"\r\n" if old[index].endswith(b"\r\n") else b"\n")
    return text


def _find(path: str, keys: list[bytes], chunk: Chunk, at: int, drift: int) -> int:
    """Where a chunk fits: nearest to its stated line, or for Codex, first."""
    for heading in chunk.after:
        found = (i for i in range(at, len(keys)) if keys[i] == heading)
        loosely = (i for i in range(at, len(keys)) if keys[i].strip() == heading.strip())
        at = next(found, next(loosely, len(keys))) + 1
    wanted = [_bare(text) for mark, text in chunk.lines if mark != b"+"]
    last = len(keys) - len(wanted)
    places: Iterator[int]
    if chunk.line is None:
        places = iter([last] if chunk.at_end or not wanted else range(at, last + 1))
    elif not wanted:
        places = iter([chunk.line + drift])
    else:
        stated = max(at, min(chunk.line + drift, last))
        places = (stated + side * distance for distance in range(len(keys) + 1) for side in (1, -1))
    at_top = [line.removeprefix(BOM_UTF8) for line in wanted[:1]] + wanted[1:]
    for place in places:
        lines = wanted if place else at_top
        end = place + len(lines)
        if at <= place <= last and keys[end - 1 : end][: len(lines)] == lines[-1:] and keys[place:end] == lines:
            return place
    cause = _misfit(keys, [line.removeprefix(BOM_UTF8) for line in wanted])
    raise Refused("patch-mismatch", f"The patch does not fit {path}: {cause}. Read the file and try again.")


def _misfit(keys: list[bytes], wanted: list[bytes]) -> str:
    def quoted(line: bytes) -> str:
        return f"`{line.decode(errors='replace').strip()[:60]}`"

    known, trimmed = set(keys), {key.strip() for key in keys}
    for line in wanted:
        if line not in known:
            return f"{quoted(line)} " + ("has other spaces around it" if line.strip() in trimmed else "is not there")
    first = next((line for line in wanted if line.strip()), None)
    return f"the lines from {quoted(first)} on are not there in that order" if first else "a hunk has no place in it"

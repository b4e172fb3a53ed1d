"""Parse the arguments of one command, run it, and turn errors into messages and exit codes."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

from scopekit.cli.common import print_json
from scopekit.errors import ScopekitError

# A message may quote its input, which must not act on the terminal.
CONTROL_CODES = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


class Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100)  # Asking for the terminal's width makes every command import `shutil`.


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"formatter_class": Formatter, **options})

    def error(self, message: str) -> NoReturn:
        raise ScopekitError("usage", f"{message}. See `{self.prog} --help`.")


def dispatch(commands: dict[str, tuple[str, str]], words: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # A diff keeps its endings.
    try:
        return _run(commands, words)
    except ScopekitError as error:
        failure = error
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        failure = ScopekitError("io-error", f"{error.filename or 'A file'}: {error.strerror or error}.")
    except KeyboardInterrupt:
        return 130
    if "--json" in words:
        print_json({"error": {"code": failure.code, "message": failure.message}})
    else:
        print(f"scopekit: {failure.message.translate(CONTROL_CODES)}", file=sys.stderr)
    return failure.exit_code


def _run(commands: dict[str, tuple[str, str]], words: list[str]) -> int:
    # `--root DIR` and `--json` may stand before the command's name.
    at = next((i for i, word in enumerate(words) if word in commands and words[i - 1 : i] != ["--root"]), None)
    if at is None or any(not word.startswith("-") and words[i - 1] != "--root" for i, word in enumerate(words[:at])):
        return _overview(commands, words)
    name = words[at]
    module_name, summary = commands[name]
    module = import_module(f"scopekit.cli.{module_name}")
    parser = Parser(prog=f"scopekit {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    parser.add_argument("--root", metavar="DIR", help="the project (default: the nearest one above this folder)")
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    getattr(module, f"configure_{name}")(parser)
    exit_code: int = getattr(module, f"run_{name}")(parser.parse_args(words[at + 1 :] + words[:at]))
    return exit_code


def _overview(commands: dict[str, tuple[str, str]], words: list[str]) -> int:
    from importlib.metadata import version

    parser = Parser(prog="scopekit", description=import_module("scopekit").__doc__)
    parser.add_argument("--version", action="version", version=f"scopekit {version('scopekit')}")
    choices = parser.add_subparsers(metavar="COMMAND")
    for name, (_, summary) in commands.items():
        choices.add_parser(name, help=summary)
    parser.parse_args(words)
    parser.print_help()
    return 2

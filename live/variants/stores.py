"""Read and write live mode's JSON files.

Invariant: a file that is damaged, or of a newer version, is refused and left as it is, never taken for empty.
"""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from scopekit.errors import ScopekitError
from scopekit.transaction.files import write_atomically
from scopekit.transaction.journal import require_version

Model = TypeVar("Model", bound=BaseModel)


def read_store(path: Path, model: type[Model], version: str) -> Model | None:
    try:
        document = json.loads(path.read_bytes())
        require_version(str(path), int(float(document["schema_version"])), int(float(version)))
        return model.model_validate(document)
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise ScopekitError("corrupt-file", f"{path} is damaged ({cause}). Repair it, or move it away.") from None


def write_store(path: Path, document: BaseModel, end: str = "") -> None:
    write_atomically(path, (document.model_dump_json(indent=2) + end).encode())

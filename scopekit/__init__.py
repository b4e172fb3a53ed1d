"""Find the source that owns an element on a page, change only that, and undo it."""

TYPE_CHECKING = False  # Spares every command the import of `typing` here.
if TYPE_CHECKING:
    from scopekit.api.project import Project
    from scopekit.errors import Refused, ScopekitError

__all__ = ["Project", "Refused", "ScopekitError"]

_HOMES = {"Project": "scopekit.api.project", "Refused": "scopekit.errors", "ScopekitError": "scopekit.errors"}


def __getattr__(name: str) -> object:
    # The API loads pydantic, which the hook and one-shot queries cannot afford.
    if name not in _HOMES:
        raise AttributeError(f"module 'scopekit' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

"""Find the source that owns an element on a page, change only that, and undo it."""

TYPE_CHECKING = False  # Spares every command the import of `typing` here.
if TYPE_CHECKING:
    from scopekit.api.answers import Answer, Candidate, Impact, Ownership
    from scopekit.api.designs import Anchored, Promotion
    from scopekit.api.edits import Edited
    from scopekit.api.project import Project
    from scopekit.api.writes import Applied, Judgement, Reverted, ScopeOutline, Transaction
    from scopekit.design_space.review import Review
    from scopekit.design_space.store import DesignStore
    from scopekit.errors import Refused, ScopekitError

__all__ = [
    "Anchored",
    "Answer",
    "Applied",
    "Candidate",
    "DesignStore",
    "Edited",
    "Impact",
    "Judgement",
    "Ownership",
    "Project",
    "Promotion",
    "Refused",
    "Reverted",
    "Review",
    "ScopeOutline",
    "ScopekitError",
    "Transaction",
]

_HOMES = ("errors", "api.project", "api.answers", "api.writes", "api.edits", "api.designs")


def __getattr__(name: str) -> object:
    # The API loads pydantic, which the hook and one-shot queries cannot afford.
    if name not in __all__:
        raise AttributeError(f"module 'scopekit' has no attribute {name!r}")
    from importlib import import_module

    modules = (import_module(f"scopekit.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

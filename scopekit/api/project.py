"""The one object that the Python API, the MCP server and live mode call."""

from scopekit.api.base import ProjectBase


class Project(ProjectBase):
    """A web project on disk: ask who owns an element, change only that, and undo it. Safe to share among threads."""

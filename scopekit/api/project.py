"""The one object that the Python API, the MCP server and live mode call."""

from scopekit.api.designs import Designs
from scopekit.api.edits import Edits
from scopekit.api.writes import Writes


class Project(Writes, Designs, Edits):
    """A web project on disk: ask who owns an element, change only that, and undo it. Safe to share among threads."""

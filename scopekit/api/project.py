"""The one object that the Python API, the MCP server and live mode call."""

from scopekit.api.designs import Designs
from scopekit.api.edits import Edits
from scopekit.api.queries import Queries
from scopekit.api.writes import Writes


class Project(Queries, Writes, Designs, Edits):
    """A web project on disk: ask who owns an element, change only that, and undo it. Safe to share among threads."""

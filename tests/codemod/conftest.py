from tests.support.edits import check, declines, project

__all__ = ["check", "declines", "project"]

from tests.support.queries import project

__all__ = ["project"]

import pytest

from scopekit.design_space.store import DesignStore
from tests.support.browser import copy_app


@pytest.fixture
def root(tmp_path):
    """A copy of the example project, with its saved comments and overrides."""
    return copy_app("design-space", tmp_path / "my designs")


@pytest.fixture
def store(root):
    return DesignStore(str(root))

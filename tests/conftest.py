"""Keep every test away from the user's cache and from the environment's idea of a project root."""

import pytest

pytest.register_assert_rewrite("tests.support.edits", "tests.support.scoring")
pytest_plugins = ["tests.support.browser"]


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    # Session-wide, so that module fixtures and child processes are covered too. Each root has its own index in it.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCOPEKIT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("DESIGN_SPACE_ROOT", raising=False)
        yield


def pytest_collection_modifyitems(items):
    # File watchers and hot updates race with a test on a busy machine. A second try is counted in the summary.
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        if item.get_closest_marker("browser"):
            item.add_marker(pytest.mark.flaky(reruns=1))

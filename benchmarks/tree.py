"""A large tree of real sources to time against: eight published packages, without their built copies.

`python -m benchmarks.tree DIR` downloads it with npm. Nothing in it is installed or run.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from benchmarks.timing import program
from scopekit.graph.index.cache import cache_home

PACKAGES = {
    "@blocknote/react": "0.57.0",
    "@docusaurus/theme-classic": "3.10.2",
    "@patternfly/react-core": "6.7.0",
    "@wordpress/block-editor": "18.0.0",
    "@wordpress/components": "41.0.0",
    "create-vite": "9.4.1",
    "ra-ui-materialui": "5.15.7",
    "tldraw": "5.1.1",
}
BUILT_FOLDERS = ("dist", "build", "lib", "types")


def download(tree: Path) -> Path:
    """Fetch the packages that `tree` lacks."""
    for name, version in PACKAGES.items():
        folder = tree / f"{name.lstrip('@').replace('/', '-')}-{version}"
        if folder.exists():
            continue
        with tempfile.TemporaryDirectory() as scratch:
            command = [program("npm"), "pack", "--silent", "--ignore-scripts", f"{name}@{version}"]
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                sources = [member for member in archive if member.isfile() and not _is_built(member.name)]
                archive.extractall(scratch, sources, filter="data")
            shutil.move(Path(scratch, "package"), folder)
    return tree


def _is_built(name: str) -> bool:
    return PurePosixPath(name).parts[1].partition("-")[0] in BUILT_FOLDERS


def add_tree_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tree", type=Path, help="a tree made by benchmarks.tree (default: one kept in the cache)")


@contextmanager
def scratch_tree(tree: Path | None) -> Iterator[Path]:
    """A copy of the tree that may be changed, with an empty index of its own."""
    tree = tree or download(Path(cache_home(), "benchmark-tree"))
    with tempfile.TemporaryDirectory(prefix="scopekit-benchmark-") as scratch:
        os.environ["SCOPEKIT_CACHE_DIR"] = os.path.join(scratch, "cache")
        yield Path(shutil.copytree(tree, Path(scratch, "tree"), copy_function=shutil.copyfile)).resolve()


def clear_index() -> None:
    """Only inside `scratch_tree`."""
    shutil.rmtree(os.environ["SCOPEKIT_CACHE_DIR"], ignore_errors=True)


if __name__ == "__main__":
    print(download(Path(sys.argv[1])))

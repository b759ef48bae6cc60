"""An installed wheel works from another folder. `make test` itself uses an editable install."""

import shutil
import subprocess
import sys

import pytest
from helpers import EXAMPLE, ROOT, run

import pydfs

pytestmark = pytest.mark.packaging


def call(*command, cwd):
    return subprocess.run(
        list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.PIPE
    ).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a commit, so that what git ignores is left out."""
    folder = tmp_path_factory.mktemp("repository")
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.decode().split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        call("git", "-c", "user.name=tests", "-c", "user.email=", *step, cwd=folder)
    return folder


def test_a_wheel_from_the_sdist_installs_and_parses(tmp_path, repository, monkeypatch):
    # Without optimisation it builds in half the time, and must still give the same trees.
    monkeypatch.setenv("SKBUILD_CMAKE_BUILD_TYPE", "Plain")
    call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", cwd=repository)
    (source,) = (tmp_path / "dist").glob("*.whl")
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    call("venv/bin/pip", "install", "--no-deps", "--no-cache-dir", source, cwd=tmp_path)
    for command in ("parse", "explain"):
        assert (
            call("venv/bin/pydfs", command, EXAMPLE, cwd=tmp_path) == run(command, EXAMPLE).stdout
        )
    assert call("venv/bin/pydfs", "languages", cwd=tmp_path) == run("languages").stdout
    assert source.name.startswith(f"pydfs-{pydfs.__version__}-")
    (installed,) = tmp_path.glob("venv/lib/*/site-packages/pydfs")
    assert (installed / "models/README.md").exists() and (installed / "templates/mst.txt").exists()
    assert (installed / "models/teacher/credits.json").exists()

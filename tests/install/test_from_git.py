"""Builds the checkout's latest commit as other projects would. Each test compiles the whole library."""
import sys
from pathlib import Path

import pytest

PROGRAM = """
import larch
larch.sphere(1, 24, 12).save("ball.osgb")
print(larch.__file__, larch.load("ball.osgb").render().pixels[300, 400, 0] > 128)
"""


def test_fetch_content(run, source, tmp_path):
    commit = run("git", "-C", source, "rev-parse", "HEAD").strip()
    run("cmake", "-S", Path(__file__).parent / "fetch_content", "-B", ".", "-GNinja", f"-DURL={source.as_uri()}",
        f"-DCOMMIT={commit}")
    run("cmake", "--build", ".")
    assert run("./fetched") == "drawn\n"
    assert {"tests", "examples", "larch"}.isdisjoint(path.name for path in (tmp_path / "_deps/larch-build").iterdir())


@pytest.mark.parametrize("origin", ["git", "wheel"])
def test_pip(run, source, tmp_path, origin):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    pip = ["venv/bin/python", "-m", "pip"]
    offline = ["--no-index", "--no-build-isolation"]
    package = f"git+{source.as_uri()}"
    if origin == "wheel":
        run(*pip, "wheel", *offline, "--no-deps", package)
        package = next(tmp_path.glob("larch-*-py3-none-linux_*.whl"))
    run(*pip, "install", *offline, package)
    file, drawn = run("venv/bin/python", "-c", PROGRAM).split()
    assert Path(file).is_relative_to(tmp_path) and drawn == "True"
    assert Path(file).with_name("py.typed").exists()

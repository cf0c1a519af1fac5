"""Runs the code in the manual. Each C block is a program, and so are a page's Python blocks together."""
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
PAGES = sorted([*SOURCE.glob("*.md"), *SOURCE.glob("docs/**/*.md")])
OPENS_WINDOW = re.compile(r"\blr_view\(|\blr_viewer_create\(|\.view\(|\bViewer\(")
PATIENCE_SECONDS = 120


def blocks(page, language):
    """Each block, with the number of lines before it."""
    text = page.read_text()
    found = re.finditer(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    return [(text.count("\n", 0, block.start(1)), block[1]) for block in found]


def close_windows(program):
    """Presses Escape on each window that the program opens."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while program.poll() is None and time.monotonic() < deadline:
        subprocess.run("xdotool search --onlyvisible --maxdepth 1 --name . windowfocus %1 sleep 0.5 key Escape".split(),
                       stderr=subprocess.DEVNULL)
        time.sleep(0.2)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a program, on a private X server if its code opens a window."""
    started = []

    def run(command, code):
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        monkeypatch.delenv("DISPLAY", raising=False)
        if OPENS_WINDOW.search(code):
            server = subprocess.Popen("Xvfb -displayfd 1 -nolisten tcp -noreset".split(), stdout=subprocess.PIPE)
            started.append(server)
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        program = subprocess.Popen(command, cwd=tmp_path)
        started.append(program)
        if "DISPLAY" in os.environ:
            close_windows(program)
        assert program.wait(PATIENCE_SECONDS) == 0

    yield run
    for process in started:
        process.terminate()
        process.communicate()


@pytest.mark.parametrize("page, line, code", [pytest.param(page, line, code, id=f"{page.name}:{line}")
                                              for page in PAGES for line, code in blocks(page, "c")])
def test_c(run, tmp_path, page, line, code):
    build = os.environ["LARCH_BUILD"]
    (tmp_path / "main.c").write_text(f'#line {line + 1} "{page}"\n{code}')
    subprocess.run(["cc", "-std=c11", "-Wall", "-Werror", f"-I{SOURCE}/include", "main.c", f"-L{build}",
                    f"-Wl,-rpath,{build}", "-llarch", "-lm"], cwd=tmp_path, check=True)
    run(["./a.out"], code)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python(run, tmp_path, page):
    program = ""
    for line, code in blocks(page, "python"):
        program += "\n" * (line - program.count("\n")) + code
    (tmp_path / "page.py").write_text(program)
    run([sys.executable, "page.py"], program)

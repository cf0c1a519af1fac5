"""The zip of ./dev windows, unpacked and run under Wine, against build/larch. It needs an X display."""
import json
import os
import pty
import subprocess
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy
import pytest
from PIL import Image, ImageGrab

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
WINE = ROOT / "cross/wine"
SHAPES = DATA / "dotosg/shapes.osg"
Command = list[str | Path]


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def share_differing(a: Image.Image, b: Image.Image) -> float:
    first, second = (numpy.asarray(picture.convert("RGB"), int) for picture in (a, b))
    return float((abs(first - second).max(axis=2) > 12).mean())


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    place = tmp_path_factory.mktemp("zip") / "程序 files"
    zipfile.ZipFile(next(ROOT.glob("build-windows/larch-*.zip"))).extractall(place)
    return next(place.iterdir())


@pytest.fixture
def larch(folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Command:
    monkeypatch.chdir(tmp_path)
    return [WINE, folder / "larch.exe"]


@pytest.mark.parametrize("backend", ["cpu", "gl"])
@pytest.mark.parametrize("scene", [SHAPES, DATA / "exchange/rig.dae"])
def test_pictures_are_those_of_linux(larch: Command, backend: str, scene: Path) -> None:
    run(*larch, "render", scene, "--backend", backend, "-o", "图.png")
    run(ROOT / "build/larch", "render", scene, "--backend", backend, "-o", "linux.png")
    assert share_differing(Image.open("图.png"), Image.open("linux.png")) < 0.001


def test_each_example_draws(larch: Command, folder: Path) -> None:
    for source in ROOT.glob("examples/*.c"):
        run(WINE, folder / f"example-{source.stem}.exe", "--size", "160x120", "--backend", "cpu", "--time", "2",
            "-o", "例.png")
        assert len(set(Image.open("例.png").getdata())) > 20, source


def test_proj_finds_its_data(larch: Command) -> None:
    places = []
    for name, command in ("windows", larch), ("linux", [ROOT / "build/larch"]):
        run(*command, "convert", SHAPES, f"{name}/tileset.json", "--srs", "EPSG:4547", "--origin", "500000,2500000,0")
        places.append(json.loads(Path(name, "tileset.json").read_text())["root"]["transform"])
    assert places[0] == pytest.approx(places[1], abs=1e-6)


def test_wildcards_are_expanded(larch: Command) -> None:
    Path("模型").mkdir()
    for name in "一.osg", "TWO.OSG", "three.osgx":
        Path("模型", name).write_bytes(SHAPES.read_bytes())
    run(*larch, "convert", "模?\\*.osg", "--to", "glb", "-o", "out\\")
    assert sorted(os.listdir("out")) == ["TWO.glb", "一.glb"]


def test_the_console_shows_chinese(larch: Command) -> None:
    shown = run("script", "-qc", f"'{larch[0]}' '{larch[1]}' info 没有.osg", "/dev/null")
    assert all(character in shown for character in "没有")


def test_ctrl_c_leaves_only_whole_files(larch: Command) -> None:
    process, terminal = pty.fork()
    if not process:
        os.execv(WINE, [*larch, "render", SHAPES, "--backend", "cpu", "--frames", "100000", "--quiet", "-o", "f.png"])
    wait_until(lambda: len(os.listdir()) > 3)
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == 0xC000013A & 0xFF  # STATUS_CONTROL_C_EXIT
    for name in os.listdir():
        Image.open(name).load()


def test_a_worker_that_crashes_is_an_error(larch: Command) -> None:
    library = "<node id='n'><instance_node url='#n'/></node>"
    Path("loop.dae").write_text(f"<COLLADA version='1.4.1'><library_visual_scenes><visual_scene id='s'>{library}"
                                "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/>"
                                "</scene></COLLADA>")
    result = subprocess.run([*larch, "info", "loop.dae"], capture_output=True, text=True)
    assert result.returncode == 1 and "loop.dae" in result.stderr and "crash" in result.stderr


@pytest.fixture
def start() -> Iterator[Callable[..., subprocess.Popen[str]]]:
    started: list[subprocess.Popen[str]] = []

    def start_one(*words: str | Path) -> subprocess.Popen[str]:
        started.append(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start_one
    for process in started:
        process.kill()
        process.communicate()


def test_the_server_gives_only_its_folder(larch: Command, start: Callable[..., subprocess.Popen[str]]) -> None:
    run(*larch, "convert", SHAPES, "网站/tileset.json", "--srs", "ENU:30,120")
    Path("secret.json").write_text("{}")
    Path("网站/.hidden").write_text("{}")
    output = start(*larch, "serve", "网站", "--port", "0").stdout
    assert output
    address = output.readline().strip()
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    assert fetch(address + "tileset.json").read() == Path("网站/tileset.json").read_bytes()
    for path in "..%5Csecret.json", "%5C.hidden", "tileset.json::$DATA", "NUL":
        with pytest.raises(urllib.error.HTTPError, match="404"):
            fetch(address + path)


def find_window(title: str) -> str:
    return run("xdotool", "search", "--sync", "--onlyvisible", "--name", title).split()[0]


def capture(window: str) -> Image.Image:
    place = dict(line.split("=") for line in run("xdotool", "getwindowgeometry", "--shell", window).split())
    x, y, width, height = (int(place[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
    return ImageGrab.grab((x, y, x + width, y + height))


@pytest.mark.parametrize("backend", ["cpu", "gl"])
def test_the_window_follows_mouse_and_keys(larch: Command, start: Callable[..., subprocess.Popen[str]],
                                           backend: str) -> None:
    options = [SHAPES, "--size", "400x300", "--backend", backend]
    run(*larch, "render", *options, "-o", "home.png")
    viewer = start(*larch, "view", "--plain", "--borderless", *options)
    window = find_window("shapes")

    def change() -> float:
        return share_differing(capture(window), Image.open("home.png"))

    wait_until(lambda: change() < 0.01)
    run("xdotool", *f"mousemove --window {window} 200 150 windowfocus {window} mousedown 1 sleep 0.3".split(),
        *f"mousemove --window {window} 300 200 sleep 0.5 mouseup 1".split())
    wait_until(lambda: change() > 0.03)
    run("xdotool", "key", "space")
    wait_until(lambda: change() < 0.01)
    run("xdotool", "key", "Escape")
    assert viewer.wait(60) == 0


def test_the_panels_show_and_a_changed_file_is_reloaded(larch: Command,
                                                        start: Callable[..., subprocess.Popen[str]]) -> None:
    def save(shape: Path) -> None:
        run(ROOT / "build/larch", "convert", shape, "模型/watched.osgb")

    Path("模型").mkdir()
    save(SHAPES)
    viewer = start(*larch, "view", "模型\\watched.osgb", "--borderless", "--size", "400x300", "--backend", "cpu")
    window = find_window("watched")
    wait_until(lambda: len(set(capture(window).crop((0, 0, 400, 20)).getdata())) > 20)  # The menus.
    time.sleep(2)  # Until it sleeps, so that only the notice can wake it.
    first = capture(window)
    save(DATA / "exchange/rig.dae")
    wait_until(lambda: share_differing(capture(window), first) > 0.03)
    run("xdotool", *f"mousemove --window {window} 200 150 windowfocus {window} key Escape".split())
    assert viewer.wait(60) == 0


def test_the_frames_of_a_video_reach_the_encoder(larch: Command, monkeypatch: pytest.MonkeyPatch) -> None:
    """In place of ffmpeg, a program writes its input to the file that its last word names."""
    words = [*larch, "render", SHAPES, "--backend", "cpu", "--frames", "3", "--size", "800x600", "-o", "影 片\\a.mp4"]
    assert "winget install ffmpeg" in subprocess.run(words, capture_output=True, text=True).stderr
    Path("tools").mkdir()
    Path("main.c").write_text("""#include <fcntl.h>
        #include <io.h>
        #include <stdio.h>
        int wmain(int count, wchar_t **words) {
            FILE *file = _wfopen(words[count - 1] + sizeof "file:" - 1, L"wb");
            _setmode(0, _O_BINARY);
            for (int byte; (byte = getchar()) != EOF;) putc(byte, file);
            return fclose(file);
        }""")
    run("x86_64-w64-mingw32-gcc-posix", "-municode", "main.c", "-o", "tools/ffmpeg.exe")
    monkeypatch.setenv("WINEPATH", str(Path("tools").resolve()))
    Path("影 片/.larch-video-3.part").mkdir()  # As a killed command leaves it.
    for name in "lock", "video":
        Path("影 片/.larch-video-3.part", name).touch()
    run(*words)
    assert [(file.name, file.stat().st_size) for file in Path("影 片").iterdir()] == [("a.mp4", 3 * 800 * 600 * 3)]


@pytest.mark.parametrize("language", ["/TC", "/TP"])
def test_a_program_for_microsofts_abi_links_and_runs(larch: Command, folder: Path, language: str) -> None:
    """Clang stands in for MSVC, whose C library is not here either."""
    Path("main.c").write_text("""#include <larch/larch.h>
        int main(void) {
            lr_context *context = lr_context_create(NULL);
            lr_vec3 axis = {1, 0, 0};
            lr_node *scene = lr_place(lr_torus_create(context, 1, 0.4, 64, 32), lr_mat4_rotation(axis, 50));
            bool saved = lr_image_save(lr_render(scene, NULL, NULL), "ring.png", NULL);
            lr_context_destroy(context);
            return !saved;
        }""")
    run("clang", "--driver-mode=cl", "/c", "/O1", "/GS-", "/W4", "/WX", "/Zl", "/clang:-ffreestanding", language,
        f"/I{folder}/include", "main.c")
    assert not (folder / "include/larch/private").exists()
    assert b"__imp_lr_render" in Path("main.obj").read_bytes()
    run("lld-link", "/entry:main", "/subsystem:console", "/alternatename:_fltused=main", f"/out:{folder}/own.exe",
        "main.obj", folder / "lib/larch.lib")
    run(WINE, folder / "own.exe")
    assert len(set(Image.open("ring.png").getdata())) > 20

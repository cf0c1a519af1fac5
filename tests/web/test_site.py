"""The site of ./dev web in Chromium, against build/larch."""
import gzip
import json
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from site_page import ROOT, SITE, Host, Page

DATA = ROOT / "tests/data"
SHAPES = DATA / "dotosg/shapes.osg"
MARKUP = "<img src=x onerror=alert(1)>"
on_both_hosts = pytest.mark.parametrize("host", ["isolated", "plain"], indirect=True)


def larch(*words: str | Path) -> str:
    return subprocess.run([ROOT / "build/larch", *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def share_differing(a: Image.Image, b: Image.Image) -> float:
    assert a.size == b.size
    differing = ImageChops.difference(a, b).point(lambda value: 255 * (value > 4)).convert("L")
    return 1 - differing.histogram()[0] / (a.width * a.height)


def assert_shows(page: Page, *arguments: str | Path, camera: str = "--from three-quarter") -> None:
    canvas = page.canvas()
    larch("render", *arguments, "--backend", "cpu", *camera.split(), "--samples", "4", "--background",
          "52,60,76", "--size", f"{canvas.width}x{canvas.height}", "-o", "native.png")
    native = Image.open("native.png").convert("RGB")
    drawn = share_differing(native, Image.new("RGB", native.size, native.getpixel((0, 0))))
    assert share_differing(canvas, native) < 0.01 * drawn, arguments


def write(name: str, contents: str | bytes) -> Path:
    path = Path(name).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def square(x: int, texture: str) -> str:
    return f"""Geode {{ Geometry {{
        StateSet {{ textureUnit 0 {{ GL_TEXTURE_2D ON Texture2D {{ file "{texture}" }} }} }}
        PrimitiveSets 1 {{ DrawArrays QUADS 0 4 }}
        VertexArray Vec3Array 4 {{ {x} 0 0  {x + 10} 0 0  {x + 10} 10 2  {x} 10 2 }}
        TexCoordArray 0 Vec2Array 4 {{ 0 0  1 0  1 1  0 1 }} }} }}"""


def points(count: int, view: dict[str, int] | None = None) -> str:
    """A glTF file. With no view, they are zeros that it does not store."""
    accessor = {"componentType": 5126, "type": "VEC3", "count": count, **({"bufferView": 0} if view else {})}
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "accessors": [accessor],
        "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
        "bufferViews": [{"buffer": 0, **(view or {"byteLength": 12})}],
        "buffers": [{"byteLength": 12, "uri": "data:application/gltf-buffer;base64," + "A" * 16}]})


@pytest.fixture
def survey(page: Page) -> Path:
    """Two tiles of two levels. The finer, which any view needs, alone has a pattern."""
    Image.new("RGB", (8, 8), "red").save("coarse.jpg")
    Image.effect_mandelbrot((64, 64), (-2, -1.5, 1, 1.5), 30).convert("RGB").save("fine.jpg")
    for x in 0, 10:
        tile = f"Tile_+0{x:02}_+000"
        root = f"""PagedLOD {{ Center {x + 5} 5 1 Radius 7.2 RangeMode PIXEL_SIZE_ON_SCREEN {square(x, "coarse.jpg")}
            RangeList 2 {{ 0 20  20 1e30 }} FileNameList 2 {{ "" "{tile}_L16_0.osgb" }} }}"""
        Path("测区/Data", tile).mkdir(parents=True)
        for name, text in (tile, root), (f"{tile}_L16_0", square(x, "fine.jpg")):
            larch("convert", write("tile.osg", text), f"{name}.osgb")
            shutil.move(f"{name}.osgb", f"测区/Data/{tile}")
    return write("测区/metadata.xml", "<ModelMetadata><SRS>ENU:30,120</SRS><SRSOrigin>0,0,0</SRSOrigin>"
                 "</ModelMetadata>").parent


def validate(glb: Path) -> dict[str, int]:
    report = json.loads(subprocess.check_output(["node", ROOT / "tests/web/validate.mjs", glb]))
    assert report["issues"]["numErrors"] == 0, report["issues"]
    return report["info"]


def test_each_module_is_under_2_mb_compressed() -> None:
    for name in "single", "threaded":
        files = [SITE / f"larch/{name}.wasm", *SITE.glob("larch/*.js")]
        assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 2e6


@on_both_hosts
def test_each_format_shows_as_larch_draws_it(page: Page, host: Host) -> None:
    assert page.value("viewer.threads") == (min(page.value("navigator.hardwareConcurrency"), 8) if host.isolated else 1)
    textured = [write("square.osg", square(0, "dot.tga")), Path(shutil.copy(DATA / "dotosg/dot.tga", ".")).resolve()]
    drops = [[SHAPES], textured]
    for suffix in "osgb", "osgt", "glb", "gltf", "obj", "ply", "stl":
        Path(suffix).mkdir()
        larch("convert", textured[0] if suffix in ("osgb", "gltf", "obj") else SHAPES, f"{suffix}/模型.{suffix}")
        drops.append(sorted(Path(suffix).resolve().iterdir(), key=lambda file: file.suffix != f".{suffix}"))
    # Copies, so that the command finds no more textures than the page is given.
    for name in ["ive/terrain.ive", "ive/terrain.osga", "openflight/sample.flt", "ac3d/sample.ac", "dxf/sample.dxf",
                 "lightwave/second.lwo", "las/sample.las"]:
        drops.append([write(f"alone/{name}", (DATA / name).read_bytes())])
    for files in drops:
        assert page.drop(*files) == ""
        assert page.text("name") == files[0].name
        assert_shows(page, files[0])
        assert page.value("scene.totals.triangles") == json.loads(larch("info", files[0], "--json"))["triangles"]


@on_both_hosts
def test_a_tile_folder_pages_in_and_is_saved_at_its_finest(page: Page, survey: Path) -> None:
    with open(survey / "Data/Tile_+000_+000/Tile_+000_+000_L22_0.osgb", "wb") as unneeded:
        unneeded.truncate(5 << 30)
    assert page.drop(survey) == "" and page.text("name") == "测区"
    assert_shows(page, survey)
    glb = page.download("save-glb", Path("saved").resolve())
    assert glb.name == "测区.glb" and validate(glb)["totalTriangleCount"] == 4
    assert Path("coarse.jpg").read_bytes() not in glb.read_bytes()
    assert page.drop(*survey.iterdir()) == ""
    assert_shows(page, survey)


def test_several_models_show_together_and_their_parts_once(page: Page) -> None:
    part, other = (write(name, f"Geode {{ ShapeDrawable {{ Box {{ Center {x} 0 0 HalfLengths 1 1 1 }} }} }}")
                   for name, x in [("a-part.osg", 0), ("other.osg", 3)])
    whole = write("whole.osg", 'MatrixTransform { Matrix { 1 0 0 0 0 1 0 0 0 0 1 0 0 0 3 1 } '
                  'ProxyNode { FileNameList 1 { "a-part.osg" } } }')
    assert page.drop(part, other, whole, write("cut.glb", "glTF")).startswith("cut.glb: ")
    assert page.text("name") == "other.osg, whole.osg"
    assert_shows(page, other, whole)

    assert page.drop(other.parent).startswith(f"{other.parent.name}/cut.glb: ")
    page.until("document.querySelectorAll('#tree > li > details > ul > li').length == 2")
    assert page.texts("#tree > li > details > ul > li > details > summary bdi") == ["other.osg", "whole.osg"]


@on_both_hosts
def test_glsl_is_left_out_with_a_warning(page: Page) -> None:
    plain = write("plain.osg", "Geode { ShapeDrawable { Box { Center 0 0 0 HalfLengths 1 2 3 } } }")
    program = 'StateSet { Program { num_shaders 1 Shader { type FRAGMENT code { "void main() { discard; }" } } } }'
    shaded = write("shaded.osg", plain.read_text().replace("Geode {", "Geode { " + program))
    paged = 'PagedLOD { Center 0 0 0 Radius 4 RangeList 1 { 0 1e30 } FileNameList 1 { "%s" } }'
    write("paged-plain.osg", paged % "plain.osg")
    write("kit/paged.osg", paged % "parts/shaded.osg")
    write("kit/parts/shaded.osg", shaded.read_bytes())
    for given, like in (shaded, plain), (Path("kit").resolve(), "paged-plain.osg"):
        assert page.drop(given) == ""
        assert_shows(page, like)
        [warning] = page.texts("#warnings-section[open] li")
        assert warning.startswith(page.text("name")) and "GLSL" in warning


def test_a_folder_shows_the_models_nearest_its_top(page: Page) -> None:
    model = write("kit/models/square.osg", square(0, "pictures/dot.tga"))
    for name in ["pictures/dot.tga", "._square.osg", "spares/old.osg", *(f"{number}.txt" for number in range(120))]:
        write(f"kit/models/{name}", (DATA / "dotosg/dot.tga").read_bytes())
    assert page.drop(model.parents[1]) == "" and page.text("name") == "kit/models/square.osg"
    assert_shows(page, model)
    page.settle("viewer.look({eye: [5, -20, 9], center: [5, 5, 1]})")
    assert_shows(page, model, camera="--eye 5,-20,9 --center 5,5,1")


def test_a_folder_of_osgb_files_is_tiles_only_if_they_page(page: Page, survey: Path) -> None:
    Path("models").mkdir()
    models = [Path(f"models/{x}.osgb") for x in (0, 3)]
    for model in models:
        box = f"Geode {{ ShapeDrawable {{ Box {{ Center {model.stem} 0 0 HalfLengths 1 1 1 }} }} }}"
        larch("convert", write("box.osg", box), model)
    assert page.drop(Path("models").resolve()) == ""
    assert_shows(page, *models)

    (survey / "metadata.xml").unlink()
    assert page.drop(survey) == "" and page.text("name") == "测区"
    assert_shows(page, survey)

    assert page.drop(Path("models").resolve(), survey) == ""
    assert_shows(page, *models, survey)


def test_the_choosers_take_files_and_a_folder(page: Page, survey: Path) -> None:
    for chooser, path in ("files", SHAPES), ("folder", survey):
        found = page.call("Runtime.evaluate", expression=f"document.getElementById('{chooser}')")["result"]
        page.call("DOM.setFileInputFiles", files=[str(path)], objectId=found["objectId"])
        page.until(f"window.scene?.inputs[0] == '{path.name}' && window.frame?.final")
        assert_shows(page, path)


def test_the_sample_plays_and_is_saved(page: Page) -> None:
    still = page.canvas()
    assert Image.open(page.download("save-png", Path("png").resolve())).convert("RGB").tobytes() == still.tobytes()
    glb = page.download("save-glb", Path("glb").resolve())
    assert validate(glb)["animationCount"] == 2

    assert page.drop(glb) == "" and page.texts("#clips option") == ["No clip", "Cruise", "Roll"]
    at_rest = page.canvas()
    page.value("const clips = document.getElementById('clips'); clips.selectedIndex = 2; clips.onchange()")
    page.until("viewer.time > 0.1 && document.getElementById('play').textContent == 'Pause'")
    page.settle("document.getElementById('play').click(); viewer.time = 6")
    assert page.text("play") == "Play"
    assert_shows(page, glb, "--animation", "Roll", "--time", "6")
    page.settle("viewer.time = 2")
    assert share_differing(page.canvas(), at_rest) > 0.02


def test_mouse_touch_and_keys_move_the_camera_alike(page: Page) -> None:
    home = page.canvas()
    step = home.height * 20 / 180  # Degrees.

    def moved() -> Image.Image:
        page.settle()
        picture = page.canvas()
        assert share_differing(picture, home) > 0.02
        page.press("Home", 36)
        page.settle()
        assert share_differing(page.canvas(), home) == 0
        return picture

    def touch(*paths: list[float]) -> None:
        for kind, at in ("touchStart", 0), ("touchMove", 1):
            points = [{"x": path[at], "y": 200, "id": number} for number, path in enumerate(paths)]
            page.call("Input.dispatchTouchEvent", type=kind, touchPoints=points)
        page.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    for kind, x in ("mousePressed", 200), ("mouseMoved", 200 + step), ("mouseReleased", 200 + step):
        page.call("Input.dispatchMouseEvent", type=kind, x=x, y=200, button="left", buttons=1)
    orbited = moved()
    touch([200, 200 + step])
    assert share_differing(moved(), orbited) < 0.01
    for _ in range(4):
        page.press("ArrowLeft", 37)
    assert share_differing(moved(), orbited) < 0.01

    for _ in range(2):
        page.press("+", 187)
    zoomed = moved()
    page.call("Input.dispatchMouseEvent", type="mouseWheel", x=200, y=200, deltaX=0, deltaY=-200)
    assert share_differing(moved(), zoomed) < 0.01
    touch([140, 240 - 100 * 1.15 ** 2], [340, 240 + 100 * 1.15 ** 2])
    assert share_differing(moved(), zoomed) < share_differing(home, zoomed) / 2


def test_a_phone_shows_every_control_and_tab_reaches_each(page: Page) -> None:
    page.resize(320, 640)
    page.until("frame.width == 320")
    assert page.value("""[...document.querySelectorAll("button, select, canvas, aside")].every((one) =>
        one.getBoundingClientRect().right <= 320) && document.documentElement.scrollWidth <= 320""")
    reached = []
    for _ in range(14):
        page.press("Tab", 9)
        reached.append(page.value("document.activeElement.id || document.activeElement.firstChild.textContent.trim()"))
    assert reached == ["open-files", "open-folder", "save-png", "save-glb", "view", "home", "play", "clips",
                       "Totals", "Warnings", "Tree", "sample", "racer", "airframe"]


def test_names_stay_text(page: Page) -> None:
    model = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": MARKUP}],
             "extensionsUsed": [MARKUP]}
    assert page.drop(write(f"{MARKUP}.gltf", json.dumps(model))) == ""
    page.until("document.querySelector('#tree .leaf')")
    assert all(MARKUP in page.text(name) for name in ["name", "tree", "warnings"])
    assert page.drop(write(f"{MARKUP}.ply", "ply")).startswith(MARKUP)
    assert page.value("document.images.length") == 0


def test_a_wide_tree_comes_in_parts(page: Page) -> None:
    page.drop(write("wide.osg", "Group { %s }" % " ".join(f'Group {{ name "n{i}" }}' for i in range(150))))
    page.until("document.querySelector('#tree button')")
    page.value("document.querySelector('#tree button').click()")
    page.until("!document.querySelector('#tree button')")
    assert page.texts("#tree .leaf bdi") == [f"n{i}" for i in range(150)]


@on_both_hosts
def test_bad_files_give_larchs_message_and_the_scene_stays(page: Page) -> None:
    larch("convert", SHAPES, "whole.osgb")
    before = page.canvas()
    deep = "Group { " * 5000 + "} " * 5000
    wrapping = bytes(80) + struct.pack("<I", 2 ** 32 // 50 + 1) + bytes(4)  # Its size is right, in 32 bits.
    for name, contents in [("cut.osgb", Path("whole.osgb").read_bytes()[:900]), ("empty.obj", ""), ("notes.txt", "?"),
                           ("deep.osg", deep), ("count.stl", wrapping),
                           ("zeros.gltf", points(2 ** 32 // 3 + 1)),
                           ("view.gltf", points(1, {"byteOffset": 2 ** 32 - 4, "byteLength": 12})),
                           ("stride.gltf", points(2 ** 25 + 1, {"byteLength": 12, "byteStride": 128}))]:
        file = write(name, contents)
        native = subprocess.run([ROOT / "build/larch", "info", name], capture_output=True, text=True).stderr
        problem = page.drop(file)
        assert problem.startswith(f"{name}: ") and problem in native

    with open("vast.ply", "wb") as vast:
        vast.truncate((4 << 30) + 100)
    with open("swelling.ply", "w") as swelling:  # Its bytes become 2 GB of floats.
        swelling.write("ply\nformat binary_little_endian 1.0\nelement vertex 178900000\n"
                       "property uchar x\nproperty uchar y\nproperty uchar z\nend_header\n")
        swelling.truncate(swelling.tell() + 3 * 178_900_000)
    for name in "vast.ply", "swelling.ply":
        assert page.drop(Path(name).resolve()).startswith(f"{name}: too large for the browser's memory")

    page.settle()
    assert share_differing(page.canvas(), before) == 0
    assert page.drop(SHAPES) == ""
    assert_shows(page, SHAPES)


def test_numbers_past_32_bits_do_not_wrap_round(page: Page) -> None:
    ktx = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<13I", 37, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 2 ** 32 - 4, 8)
    ktx += bytes(16) + struct.pack("<3Q", 104, 4, 4) + bytes(4)
    sgi = struct.pack(">HBB4H", 474, 1, 1, 2, 1, 1, 1).ljust(512, b"\0") + struct.pack(">2I", 2 ** 32 - 1, 2)
    for name, contents in ("pairs.ktx2", ktx), ("row.rgb", sgi):
        assert page.drop(write("square.osg", square(0, name)), write(name, contents)) == ""
        assert "cut short" in page.text("warnings")

    # The limit on unpacking this is 4 GiB.
    padded = write("padded.osg.gz", gzip.compress(SHAPES.read_bytes() + b" " * 90_000_000, 0))
    assert page.drop(padded) == ""


def test_nesting_past_the_browsers_stack_is_an_error(page: Page) -> None:
    levels = "".join(f"osg::Group {{ UniqueID {number} Children 1 {{\n" for number in range(1, 3000))
    assert "nest" in page.drop(write("deep.osgt", f"#Ascii Scene\n#Version 161\n#Generator larch 1\n{levels}"))
    assert page.text("problem").startswith("deep.osgt: ") and page.drop(SHAPES) == ""


def test_a_load_shows_progress_and_can_be_cancelled(page: Page) -> None:
    long = write("long.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 3_000_000)
    page.value("""const stop = viewer.on("progress", () => {
        window.shown = !document.getElementById("busy").hidden;
        document.getElementById("cancel").click();
        stop();
    })""")
    page.start_drop(long)
    page.until("window.shown && document.getElementById('busy').hidden")
    page.settle()
    assert page.text("name") == "Sample" and not page.text("problem")


def test_another_page_embeds_the_module_as_the_docs_say(chromium: Page, tmp_path: Path) -> None:
    shutil.copytree(SITE / "larch", tmp_path / "larch")
    larch("convert", SHAPES, tmp_path / "model.glb")
    (tmp_path / "index.html").write_text((ROOT / "docs/browser.md").read_text().split("```html")[1].split("```")[0])
    with Host(isolated=False, folder=tmp_path) as host:
        chromium.call("Page.navigate", url=host.address)
        chromium.until("document.querySelector('output')?.value")
        triangles = json.loads(larch("info", tmp_path / "model.glb", "--json"))["triangles"]
        assert chromium.texts("output") == [f"{triangles} triangles"]
        assert len(chromium.canvas().getcolors(1 << 24)) > 10

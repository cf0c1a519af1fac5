"""Times the site in headless Chromium: its first picture of each file, and its frames against the command's."""
import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "tests/page"), str(ROOT / "tests/web")]
from site_page import Host, Page  # noqa: E402

FRAMES, ROUNDS = 30, 3

# From the request for the page to its sample, with nothing cached.
START = """new MutationObserver(() => {
    if (document.getElementById("name")?.textContent) window.started ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""

# From the drop to the paint, in an instance of the module that has only shown the sample.
FIRST_PICTURE = """document.addEventListener("drop", (event) => {
    window.dropped = [...event.dataTransfer.files].map((file) => ({path: file.name, file}));
    viewer.on("scene", () => window.waited = performance.now() - event.timeStamp);
}, {capture: true})"""

# The orbit of larch bench.
ORBIT = """(async (threads, look, frames) => {
    const {Engine, loadProgram} = await import("./larch/engine.js");
    const engine = window.engine ??= new Engine(await loadProgram());
    await (engine.shown ??= engine.load(dropped, threads).then(() => engine.call("show", [51, 51, 102])));
    await engine.call("look", look);
    const times = [];
    for (let step = 0, spare; step <= frames; step++) {
        const request = {width: 1280, height: 720, samples: 1, pixelScale: 1, time: step / 30, spare};
        const frame = await engine.call("draw", request);
        times.push(frame.milliseconds);
        spare = frame.pixels;
        await engine.call("steer", "orbit", -2 / frames, 0);
    }
    return times.slice(1);
})"""


def larch(*words: object) -> dict:
    return json.loads(subprocess.check_output([ROOT / "build/larch", *map(str, words)], stderr=subprocess.DEVNULL))


def measure(host: Host, files: list[Path], threads: int) -> str:
    info = larch("info", files[0], "--json")
    center, across = [(a + b) / 2 for a, b in zip(info["min"], info["max"])], math.dist(info["min"], info["max"])
    look = {"center": center, "eye": [center[0], center[1] - 1.3 * across, center[2] + 0.5 * across]}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        page = Page(profile)
        page.resize(1280, 720)
        page.call("Page.enable")
        page.call("Page.addScriptToEvaluateOnNewDocument", source=START)
        page.visit(host)
        page.value(FIRST_PICTURE)
        if problem := page.drop(*files):
            page.close()
            return problem
        web, native = [], []
        for _ in range(ROUNDS):
            web.append(statistics.median(page.value(f"{ORBIT}({threads}, {json.dumps(look)}, {FRAMES})")))
            native.append(larch("bench", files[0], "--backend", "cpu", "--cpu", "baseline", "--threads", threads,
                                "--size", "1280x720", "--frames", FRAMES,
                                *(f"--{name}={','.join(map(str, point))}" for name, point in look.items())
                                )["median_frame_ms"])
        started, waited = page.value("[started, waited]")
        page.close()
    return (f"the page starts in {started:.0f} ms and shows it in {waited:.0f} ms; a frame takes {min(web):.2f} ms, "
            f"{min(web) / min(native):.2f} times the command's")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models", nargs="+", help="each a file, or a file and its textures with commas between")
parser.add_argument("--threads", type=int, default=1, help="more than 1 isolates the page")
arguments = parser.parse_args()
with Host(isolated=arguments.threads > 1) as site:
    for model in arguments.models:
        given = [Path(name).resolve() for name in model.split(",")]
        print(f"{given[0].name}: {measure(site, given, arguments.threads)}", flush=True)

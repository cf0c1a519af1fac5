"""The site of ./dev web on a static server, and its page in Chromium."""
import base64
import functools
import http.server
import io
import json
import threading
import time
from pathlib import Path

from browser import Browser
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "build-web"

# It hears the viewer that the page exports.
LISTENER = """import("./page.js").then(({viewer}) => {
    window.viewer = viewer;
    viewer.on("frame", (frame) => window.frame = frame);
    viewer.on("scene", (scene) => Object.assign(window, {scene, frame: undefined}));
    return true;
})"""


class Host(http.server.ThreadingHTTPServer):
    def __init__(self, isolated: bool, folder: Path = SITE) -> None:
        self.isolated = isolated
        lines = (SITE / "_headers").read_text().splitlines() if isolated else []
        self.extra_headers = [line.strip().split(": ") for line in lines if line.startswith(" ")]
        self.requests: list[str] = []
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        self.address = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=[0.02]).start()

    def __exit__(self, *details: object) -> None:
        self.shutdown()
        self.server_close()


class Handler(http.server.SimpleHTTPRequestHandler):
    server: Host

    def end_headers(self) -> None:
        self.server.requests.append(self.path)
        for name, value in [*self.server.extra_headers, ("Cache-Control", "no-store")]:
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, *details: object) -> None:
        pass


class Page(Browser):
    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def visit(self, host: Host) -> None:
        """Scenes open at time 0, and stay there."""
        self.host = host
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": "reduce"}])
        self.call("Page.navigate", url=host.address)
        self.wait_for(f"location.href == '{host.address}' && document.getElementById('name')?.textContent == 'Sample'")
        self.value(LISTENER)
        self.settle("viewer.goHome()")

    def settle(self, action: str = "") -> None:
        """Waits for the last frame that follows from what has been done."""
        self.value(f"window.frame = undefined; {action or 'viewer.time += 0'}")
        self.until("window.frame?.final")

    def until(self, expression: str) -> None:
        deadline = time.monotonic() + 60
        while not self.value(f"Boolean({expression})"):
            assert time.monotonic() < deadline, (expression, self.text("problem"))
            time.sleep(0.01)

    def start_drop(self, *paths: Path) -> None:
        self.value("window.scene = undefined; document.getElementById('dismiss').click()")
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            self.call("Input.dispatchDragEvent", type=kind, x=100, y=200, data=data)

    def drop(self, *paths: Path) -> str:
        """Returns the problem that the page shows, if any."""
        self.start_drop(*paths)
        self.until("window.scene && window.frame?.final || !window.scene && !document.getElementById('alert').hidden")
        return self.text("problem")

    def press(self, key: str, code: int, **more: object) -> None:
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, **more)

    def texts(self, selector: str) -> list[str]:
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((one) => one.textContent)")

    def canvas(self) -> Image.Image:
        address = self.value("document.querySelector('canvas').toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGB")

    def download(self, button: str, folder: Path) -> Path:
        folder.mkdir()
        self.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        self.value(f"document.getElementById('{button}').click()")
        deadline = time.monotonic() + 60
        while not (found := [*folder.glob("*.png"), *folder.glob("*.glb")]) or [*folder.glob("*.crdownload")]:
            assert time.monotonic() < deadline and not self.text("problem"), self.text("problem")
            time.sleep(0.02)
        return found[0]

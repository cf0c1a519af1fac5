"""Times pictures of 800x600 from Python and from C, then Python's small calls. `./dev bench` builds for it."""
import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy

BUILD = Path(__file__).resolve().parents[1] / "build"
sys.path.insert(0, str(BUILD / "python"))
import larch  # noqa: E402

ROUNDS, CALLS = 20, 10


def rings(side):
    ring = larch.torus(0.35, 0.12)
    return larch.Group(*(larch.Transform(ring, position=(x, 0, z)) for x in range(side) for z in range(side)))


def compare(file):
    """The two take turns, so that both meet the same noise."""
    scene = larch.load(file)
    renderer = larch.Renderer(scene)
    with subprocess.Popen([BUILD / "bench/c_calls", file], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as peer:
        for name, call in ("render", scene.render), ("picture", renderer.picture):
            from_c, from_python = [], []
            for _ in range(ROUNDS):
                print(f"{name}\n" * CALLS, end="", file=peer.stdin, flush=True)
                from_c += [float(peer.stdout.readline()) for _ in range(CALLS)]
                time.sleep(0.01)  # Until the other's threads are asleep.
                from_python += timeit.repeat(call, number=1, repeat=CALLS)
                time.sleep(0.01)
            c, python = statistics.median(from_c), statistics.median(from_python)
            print(f"{file.name:20} {name:8} C {c * 1e3:8.3f} ms   Python {python * 1e3:8.3f} ms {python / c - 1:+7.1%}")


def time_small_calls():
    node = larch.Transform(larch.sphere())
    picture, picker = node.render(), larch.Picker(node)
    segments = numpy.tile([[0.1, 0.2, 2], [0.1, 0.2, -2]], (10000, 1, 1))
    calls = {"node.name": lambda: node.name, "node.set_position": lambda: node.set_position((0, 0, 0)),
             "Transform()": larch.Transform, "image.pixels": lambda: picture.pixels,
             "picker.pick": lambda: picker.pick(*segments[0]), "pick_many of 10000": lambda: picker.pick_many(segments)}
    for name, call in calls.items():
        print(f"{name:20} {min(timeit.repeat(call, number=20, repeat=10)) / 20 * 1e6:10.1f} us")


def main(files):
    with tempfile.TemporaryDirectory() as folder:
        if not files:
            for side in 1, 10, 40:
                files.append(Path(folder, f"{side * side}-rings.osgb"))
                rings(side).save(files[-1])
        for file in files:
            compare(file)
    time_small_calls()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, metavar="SCENE")
    main(parser.parse_args().scenes)

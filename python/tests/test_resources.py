"""Memory, threads and processes."""
import multiprocessing
import sys
import threading
from pathlib import Path

import numpy
import pytest

import larch


def resident_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def test_what_is_dropped_is_freed():
    def use_12_megabytes():
        root = larch.Group(larch.Group())
        root.children[0].state.set_image(larch.Image(pixels))
        assert root.children[0].state.get("texture").images[0].pixels[0, 0, 0] == 1 and len(root.walk()) == 2

    pixels = numpy.ones((2048, 2048, 3), "u1")
    use_12_megabytes()
    before = resident_megabytes()
    for _ in range(30):
        use_12_megabytes()
    assert resident_megabytes() < before + 40


def test_what_is_lent_outlives_its_owner():
    child = larch.Group(larch.Group(name="kept")).children[0]
    larch.Group(*(larch.Group(name="other") for _ in range(100)))
    assert child.name == "kept"


def test_other_threads_run_during_a_call():
    """With no switching by the clock, the main thread can only go on once the other has let go of the GIL."""
    scene, finished = larch.sphere(1, 500, 500), []
    thread = threading.Thread(target=lambda: finished.append(scene.render(backend="cpu", samples=4)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        thread.start()
        assert not finished
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert finished


def brightness(radius):
    return int(larch.sphere(radius).render(backend="cpu").pixels.sum())


def test_forked_processes_draw():
    expected = brightness(1)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(brightness, [1, 1]).get(60) == [expected] * 2


def draw_on_threads(count):
    larch.set_threads(count)
    return larch.lib.lr_context_threads(larch.context()), int(inherited[0].picture().pixels.sum())


inherited = []


def test_forked_workers_set_their_own_threads():
    inherited.append(larch.Renderer(larch.sphere(), backend="cpu"))
    expected = int(inherited[0].picture().pixels.sum())
    with multiprocessing.get_context("fork").Pool(2, larch.set_threads, [1]) as pool:
        assert pool.map_async(draw_on_threads, [1, 5, 2]).get(60) == [(1, expected), (5, expected), (2, expected)]


def test_threads_cannot_change_during_a_call():
    scene = larch.sphere()
    scene.on_update(lambda node, seconds: larch.set_threads(1))
    with pytest.raises(RuntimeError, match="callback"):
        scene.render(backend="cpu")

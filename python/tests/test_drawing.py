"""Pictures, picking, animation and windows."""
import os
import subprocess
import sys

import numpy
import pytest

import larch

ABOVE = {"eye": (0, 0, 10), "center": (0, 0, 0), "up": (0, 1, 0), "width": 64, "height": 48}


def unlit(node, color):
    node.mesh.set_color(color)
    node.state.disable("lighting")
    return node


@pytest.mark.parametrize("backend", ["cpu", "gl"])
def test_a_renderer_keeps_its_options_and_follows_edits(backend):
    square = larch.Transform(unlit(larch.quad(1, 1), (1, 0, 0)))
    with larch.Renderer(square, backend=backend, background=(0, 0, 1), **ABOVE) as renderer:
        assert renderer.picture().pixels[24, 32].tolist() == [255, 0, 0]
        assert renderer.picture(picture="depth").pixels[24, 32] == pytest.approx(10, 1e-3)
        square.position = (0, 2, 0)
        pixels = renderer.picture().pixels
        assert pixels[24, 32].tolist() == [0, 0, 255] and pixels[6, 32].tolist() == [255, 0, 0]
        assert renderer.statistics.backend == larch.BackendKind[backend.upper()]
    with pytest.raises(ValueError, match="closed"):
        renderer.picture()


def test_an_environment_lights_variants_and_driven_fields():
    ball, black = larch.sphere(1), larch.State()
    ball.state.set_pbr_material(base_color=(1, 1, 1), metallic=1, roughness=0.5)
    black.set_pbr_material(base_color=(0, 0, 0), metallic=0)
    black.set_pbr_layers(specular=0)
    ball.add_variant("black", black)
    ball.add_animation("blink").add_channel(ball, "field", [0, 1, 9], [1, 0, 0], interpolation="step", field="visible")
    white = larch.Image(numpy.ones((2, 4, 3), "f4"))

    def middle(**options):
        return ball.render(environment_image=white, exposure=-1, tone_mapping="none", background=(0, 0, 1), **ABOVE,
                           **options).pixels[24, 32].tolist()

    assert middle() == pytest.approx([188] * 3, abs=4)
    assert ball.variants == ["black"]
    ball.select_variant("black")
    assert middle() == [0, 0, 0]
    ball.play("blink")
    assert middle(time=2) == [0, 0, 255]


def test_a_sun_shades_unlit_ground():
    scene = larch.Group(unlit(larch.quad(9, 9), (1, 1, 1)), larch.Transform(larch.quad(1, 1), position=(-1, 0, 1)))

    def middle(**options):
        return scene.render(shadows=True, sun=(-1, 0, 1), shadow_softness=0.1, **ABOVE, **options).pixels[24, 32, 0]

    assert middle() == middle(unlit_shadows=0.8, shadow_distance=5) == 255
    assert middle(unlit_shadows=0.8) == 51
    with pytest.raises(ValueError, match="unlit_shadows"):
        middle(unlit_shadows=2)


def test_a_shader_takes_uniforms():
    square = larch.quad(1, 1)
    square.state.set_shader(larch.Shader(sources=[
        larch.ShaderSource("vertex", "void main() { gl_Position = ftransform(); }"),
        larch.ShaderSource("fragment", "uniform mat2 m; uniform vec2 v; "
                                       "void main() { gl_FragColor = vec4(m * v, 0, 1); }")]))
    square.state.set_uniform("m", [[0.0, 1.0], [0.0, 0.0]])
    square.state.set_uniform("v", (0.0, 1.0))
    assert square.render(**ABOVE).pixels[24, 32].tolist() == [255, 0, 0]


def test_picking_pixels():
    square = larch.quad(1, 1)
    root = larch.Group(square)
    renderer = larch.Renderer(root, **ABOVE)
    for _ in range(2):
        with pytest.raises(larch.ArgumentError, match="no frame"):
            renderer.pick(32, 24)
    ids = renderer.picture(picture="ids").pixels
    assert renderer.pick(32, 24).node == square and renderer.pick(1, 1) is None
    assert renderer.path(ids[24, 32]) == [root, square]


def test_picking_segments():
    cube = larch.box()
    root = larch.Group(cube)
    picker = larch.Picker(root)
    hit = picker.pick((0, 0.1, 5), (0, 0.1, -5))
    assert hit.node == cube and hit.point == pytest.approx((0, 0.1, 0.5)) and picker.path(hit.id) == [root, cube]
    assert picker.pick((3, 0, 5), (3, 0, -5)) is None
    hits = picker.pick_many([[(x, 0.1, 5), (x, 0.1, -5)] for x in (0, 3, 0.25)])
    assert hits.hit.tolist() == [True, False, True] and hits.point[2] == pytest.approx((0.25, 0.1, 0.5))
    assert len(picker.pick_many(numpy.zeros((0, 2, 3))).hit) == 0


def test_selecting_and_all_hits_under_a_pixel():
    near, far = larch.quad(0.5, 0.5), larch.quad(1, 1)
    far.label = 3
    renderer = larch.Renderer(larch.Group(near.place(larch.translation((0, 0, 0.1))), far), **ABOVE)
    renderer.draw()
    assert [(hit.node, hit.label) for hit in renderer.pick_all(32, 24)] == [(near, 0), (far, 3)]
    near.mask = 2
    assert renderer.pick(32, 24, mask=1, radius=3).node == far
    assert [hit.node for hit in renderer.select_box((31, 23), (33, 25))] == [near, far]
    assert renderer.select_lasso([(31, 23), (33, 23), (32, 25)], enclosed=True) == []
    with pytest.raises(larch.ArgumentError, match="radius"):
        renderer.pick(32, 24, radius=-1)


def test_all_hits_heights_and_lines_of_sight():
    picker = larch.Picker(larch.box())
    hits = picker.pick_all((0, 0.1, 5), (0, 0.1, -5))
    assert [hit.point.z for hit in hits] == pytest.approx([0.5, -0.5]) and hits[0].primitive.name == "TRIANGLES"
    assert picker.height_above_terrain((0, 0, 2)) == pytest.approx(1.5)
    assert picker.height_above_terrain((3, 0, 2)) is None
    assert picker.has_line_of_sight((0, 0, 2), (3, 0, 0)) and not picker.has_line_of_sight((0, 0, 2), (0, 0, -2))
    picker.radius, picker.solid = 0.5, True
    assert (picker.radius, picker.solid) == (0.5, True)
    with pytest.raises(larch.ArgumentError, match="not finite"):
        picker.has_line_of_sight((0, 0, float("nan")), (3, 0, 0))


def test_paths():
    path = larch.AnimationPath([(0, larch.Pose()), (2, larch.Pose(position=(4, 0, 0)))], "once")
    node = larch.Transform()
    node.follow(path)
    assert node.matrix(1)[0, 3] == 2 and path.period == 2 and path.keys[1].pose.position.x == 4


def test_clips_morphs_and_skins():
    square, joint = larch.quad(2, 2), larch.Transform()
    root = larch.Group(square, joint)
    square.mesh.set_array("joints", numpy.zeros((4, 4), "u2"))
    square.mesh.set_array("weights", [(1, 0, 0, 0)] * 4)
    square.add_morph("up", [(0, 0, 2)] * 4)
    square.set_skin(root, [joint], [numpy.eye(4)])
    clip = root.add_animation("go")
    clip.add_channel(joint, "position", [0, 2], [(0, 0, 0), (10, 0, 0)])
    clip.add_channel(square, "morphs", [0, 2], [[0], [1]])
    with pytest.raises(ValueError, match="shape"):
        clip.add_channel(joint, "rotation", [0, 2], [(0, 0, 0)] * 2)
    assert root.animations == [clip] and clip.duration == 2
    root.play("go")
    root.animate(1)
    assert root.measure().box.max == pytest.approx((6, 1, 1))


def test_callbacks_edit_and_raise():
    node = larch.Transform(larch.sphere())
    node.on_update(lambda node, time: node.set_position((time, 0, 0)))
    node.render(time=3, **ABOVE)
    assert node.position.x == 3
    node.on_update(lambda node, time: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        node.render(**ABOVE)
    node.on_update(lambda node, time: node.on_update(None))
    node.render(**ABOVE)


def test_a_window_tells_its_events():
    program = """if True:
        import larch
        keys = []
        with larch.Viewer(larch.sphere(), width=64, height=48, on_event=lambda _, event: keys.append(event.key)) as it:
            it.configure(fov=50)
            it.step(0)
            assert it.desc.viewpoint.fov == 50 and it.renderer.statistics.frames > 0
            it.send(larch.Event("key", larch.Key.ESCAPE))
            it.run()
        assert larch.Key.ESCAPE in keys
    """
    environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
    subprocess.run(["xvfb-run", "-a", sys.executable, "-c", program], env=environment, check=True, timeout=120)


def test_a_headless_viewer_has_views_controls_and_the_program_s_clock(tmp_path):
    ball = larch.Transform(larch.sphere())
    times = []

    def move(viewer, time):
        times.append(time)
        ball.position = (100 * time, 0, 0)

    viewer = larch.Viewer(larch.Group(ball), headless=True, backend="cpu", width=64, height=48, on_frame=move)
    chase = viewer.add_view(viewport=(32, 0, 32, 48))
    chase.configure(follow=ball, eye=(0, -9, 0))
    chase.start_recording()
    for time in (0, 2):
        viewer.frame(time)
    assert times == [0, 2] and chase == viewer.controller(1) and chase.desc.follow == ball
    assert viewer.get_view(1).viewpoint.eye == (200, -9, 0) and viewer.renderer.pick(48, 24)
    chase.stop_recording().save(tmp_path / "chase.path")
    assert larch.load_path(tmp_path / "chase.path").pose(1).position == (100, -9, 0)

    viewer.send(larch.Event("key_down", plain_key=ord("w")))
    assert viewer.is_key_down("w") and not viewer.is_key_down("left")
    larch.step_viewers([viewer], 0)
    with pytest.raises(larch.ArgumentError, match="no view 2"):
        viewer.controller(2)

    own = larch.Controller(larch.Renderer(ball), eye=(0, -8, 0))
    assert own.send(larch.Event("key", larch.Key.RIGHT)) and not own.send(larch.Event("key", ord("x")))
    assert own.viewpoint.eye.x > 0


def test_images_stack_into_an_array():
    layers = larch.Image.create_array([larch.Image(numpy.full((2, 2, 3), grey, "u1")) for grey in (10, 20)])
    assert layers.pixels[:, 0, 0, 0].tolist() == [10, 20]
    with pytest.raises(TypeError, match="expected Image"):
        larch.Image.create_array(["grass.png"])


def test_a_notebook_shows_saved_depths_and_passes_over_volumes():
    depths = larch.Image.from_bytes(larch.Image([[0.0, 5.0, 9.0]]).to_bytes("pfm"))
    assert larch.Image.from_bytes(depths._repr_png_()).pixels.tolist() == [[0, 255, 32]]
    assert larch.Image(numpy.zeros((2, 2, 2, 3), "u1"))._repr_png_() is None


@pytest.mark.parametrize("kind", ["depth", "ids"])
def test_depths_and_ids_show_in_a_notebook(kind):
    scene = larch.Group(*(larch.Transform(larch.box(), position=(x, x, 0)) for x in (-1, 1)))
    picture = scene.render(picture=kind, backend="cpu", width=64, height=64)
    shown = larch.Image.from_bytes(picture._repr_png_()).convert("rgb").pixels
    assert ((shown.max(axis=2) >= 32) == (picture.pixels != 0)).all()
    assert len(numpy.unique(shown.reshape(-1, 3), axis=0)) >= 3


@pytest.mark.parametrize("effect", [{"look": "studio"}, {"ambient_occlusion": True}, {"feature_edges": True}])
def test_effects_are_keywords_that_leave_depths_alone(effect):
    part = larch.Group(larch.box((3, 3, 1)), larch.cylinder(1, 2))
    view = {"backend": "cpu", "width": 96, "height": 96, "eye": (4, -8, 6)}
    assert (part.render(**view, **effect).pixels != part.render(**view).pixels).any()
    assert (part.render(picture="depth", **view, **effect).pixels == part.render(picture="depth", **view).pixels).all()


def test_a_standard_view_fills_the_picture():
    plank = larch.box((8, 1, 2))
    viewpoint = larch.Viewpoint().look_from("front").fit(plank.shown_box(), 2, margin=1.25)
    covered = plank.render(viewpoint=viewpoint, picture="depth", backend="cpu", width=100, height=50).pixels != 0
    assert covered.any(axis=0).sum() == 80 and covered.any(axis=1).sum() == 20
    eye = viewpoint.look_from("three_quarter").fit(plank.shown_box(), 2).eye
    assert eye.x > 0 > eye.y and eye.z > 0

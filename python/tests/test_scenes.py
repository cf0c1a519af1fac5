"""Building, editing and walking scenes."""
import inspect
import pickle

import numpy
import pytest

import larch


def test_nodes_come_back_as_their_own_classes():
    sparks = larch.Particles()
    nodes = [larch.Group(), larch.Transform(), larch.Switch(), larch.Lod(), larch.Sequence(), larch.Billboard(),
             larch.AutoTransform(), larch.Proxy(file="a.osg", loading="never"), larch.LightNode(), larch.Projector(),
             larch.Clip(), larch.Background((0, 0, 0)), larch.Camera(), larch.MeshNode(larch.Mesh()),
             larch.Text(larch.Font(), "a"), sparks, larch.Emitter(sparks)]
    children = larch.Group(*nodes).children
    assert list(children) == nodes and len(set(children)) == len(nodes)
    assert [type(child) for child in children] == [type(node) for node in nodes]


def test_editing_and_walking():
    ball = larch.sphere()
    ball.name = "kugel ø"
    root = larch.Group(larch.Transform(ball, position=(1, 2, 3)), ball, name="root")
    assert root.find("kugel ø") == ball and root.find("other") is None
    assert [node.name for node in root.nodes()] == ["root", "", "kugel ø"]
    visits = [visit for visit in root.walk() if visit.node == ball]
    assert [len(visit.path) for visit in visits] == [3, 2]
    assert visits[0].world[:3, 3].tolist() == [1, 2, 3]
    assert root.measure().instances == 2
    root.remove_child(ball)
    assert root.measure().instances == 1
    assert repr(root) == "<larch.Group 'root'>"


def test_properties():
    node = larch.Group()
    node.set_property("a", "1")
    node.set_property("b", "")
    assert node.properties == {"a": "1", "b": ""}
    node.set_property("a", None)
    assert node.get_property("a") is None


def test_matrices_are_rows_by_columns():
    matrix = larch.translation((1, 2, 3)) @ larch.rotation((0, 0, 1), 90)
    assert matrix @ (1, 0, 0, 1) == pytest.approx((1, 3, 3, 1))
    node = larch.Group().place(matrix)
    assert node.position == (1, 2, 3)
    node.position = numpy.array([4, 5, 6], "f4")
    assert node.matrix()[:3, 3].tolist() == [4, 5, 6]


def test_configuring_keeps_the_other_options():
    lamp = larch.LightNode(number=2, diffuse=(1, 0, 0), scope="children")
    lamp.configure(position=(1, 2, 3, 1))
    assert (lamp.desc.number, lamp.desc.scope) == (2, larch.Scope.CHILDREN)
    assert lamp.desc.light == larch.Light(diffuse=(1, 0, 0, 1), position=(1, 2, 3, 1))
    proxy = larch.Proxy(file="tile.osgb")
    proxy.configure(loading="never")
    assert proxy.desc.file == "tile.osgb"
    emitter = larch.Emitter(larch.Particles(), sources=[larch.Source("box", b=(1, 1, 1))], life=3)
    emitter.configure(rate=(5, 6))
    assert (emitter.desc.sources[0].b, emitter.desc.particle.life, emitter.desc.rate.max) == ((1, 1, 1), 3, 6)


def test_states():
    state = larch.State()
    assert state.get("material") is None
    state.set_material(shininess=12)
    assert state.get("material").back.shininess == 12
    state.disable("fog")
    assert state.get(larch.Mode.FOG) is False and state.get("fog") is None
    state.set("line_width", 3)
    assert state.get("line_width") == 3
    image = larch.Image(numpy.zeros((2, 2), "u1"))
    state.set_texture(1, image, wrap_s="mirror")
    texture = state.get("texture", 1)
    assert (texture.images[0], texture.wrap_s) == (image, larch.Wrap.MIRROR)
    state.set("texture", texture, 2)
    assert state.get("texture", 2) == texture


@pytest.mark.parametrize("call, error, text", [
    (lambda: larch.Transform(position=(1, 2)), ValueError, "position: Vec3 has 3 parts"),
    (lambda: larch.Transform(position="abc"), TypeError, "position"),
    (lambda: larch.Lod(measure="far"), ValueError, "not one of distance, pixels"),
    (lambda: larch.Group().add_child(None), TypeError, "expected Node"),
    (lambda: larch.Group().add_child(larch.State()), TypeError, "expected Node"),
    (lambda: larch.Group(name="a\0b"), ValueError, "null"),
    (lambda: larch.Group().place(numpy.eye(3)), ValueError, "4x4"),
    (lambda: larch.Clip(planes=[(0, 0, 1, 0)] * 9), ValueError, "at most 8"),
    (lambda: larch.sphere().add_child(larch.Group()), larch.ArgumentError, "mesh"),
    (lambda: setattr(larch.Material(), "difuse", 1), AttributeError, "difuse"),
    (larch.Node, TypeError, "no constructor"),
    (lambda: pickle.dumps(larch.Group()), TypeError, "pickled"),
    (lambda: setattr(larch.Transform(), "postion", 1), AttributeError, "did you mean 'position'"),
    (lambda: setattr(larch.LightNode(), "diffuse", 1), AttributeError, r"configure\(diffuse="),
    (lambda: setattr(larch.State(), "color", 1), AttributeError, "set_color"),
    (lambda: larch.Transform().matrix.fill(0), ValueError, "read-only"),
])
def test_wrong_calls(call, error, text):
    with pytest.raises(error, match=text):
        call()


def test_only_properties_can_be_assigned():
    classes = [each for each in vars(larch).values() if isinstance(each, type) and issubclass(each, larch.Object)]
    assert len(classes) > 25
    for cls in classes:
        for name in ["colour", "_colour", *(name for name, _ in inspect.getmembers(cls, inspect.isfunction))]:
            with pytest.raises(AttributeError, match=name):
                setattr(cls.__new__(cls), name, 1)


def test_a_programs_own_class_may_have_more_attributes():
    class Door(larch.Transform):
        pass

    door = Door()
    door.angle = 30
    assert door.angle == 30
    with pytest.raises(AttributeError):
        door.find = None


def test_what_has_a_getter_and_a_setter_is_a_property():
    node, matrix = larch.Transform(), larch.translation((1, 2, 3))
    node.matrix = matrix
    assert (node.matrix == matrix).all() and (node.matrix() == matrix).all() and node.position == (1, 2, 3)
    node.matrix = node.matrix @ matrix
    assert node.matrix[0, 3] == 2 and type(node.matrix @ matrix) is numpy.ndarray and node.matrix.max() == 6

    label = larch.Text(larch.Font(), "old")
    label.string = "new"
    assert label.string == "new"
    for node, option in [(label, "size"), (larch.Sequence(), "speed")]:
        desc = node.desc
        setattr(desc, option, 7)
        node.desc = desc
        assert getattr(node.desc, option) == 7


@pytest.mark.parametrize("statement", [
    "node.pose.position = 1, 2, 3",
    "setattr(node.pose, 'position', (1, 2, 3))",
    "larch.LightNode().desc.light.diffuse = 1, 0, 0",
    "larch.Camera().desc.view[0, 3] = 1",
    "node.state.get('fog').density *= 2",
    "node.properties['floor'] = '2'",
    "node.properties.update(floor='2')",
    "node.properties.pop('floor', None)",
    "node.properties.setdefault('floor', '2')",
    "del mesh.primitives[0]",
    "mesh.primitives.pop()",
    "mesh.primitives[0].indices[0] = 1",
    "node.animations.clear()",
    "mesh.array('position')[0] = 1",
    "mesh.array('position')[:, 2] += 1",
    "mesh.array('position')[0][2] = 1",
    "mesh.array('position')[0][:2] += 1", "mesh.array('position').T[2] += 1",
    "mesh.array('position').T[2][0] += 1",
])
def test_an_edit_that_would_be_lost_is_refused(statement):
    node, mesh = larch.Transform(), larch.box().mesh
    node.state.set_fog(density=1)
    with pytest.raises(TypeError, match="copy"):
        exec(statement, {"larch": larch, "node": node, "mesh": mesh})


def test_a_copy_that_is_kept_may_be_edited():
    node, mesh = larch.Transform(), larch.box().mesh
    pose, kept, properties, positions = node.pose, [larch.LightNode().desc], node.properties, mesh.array("position")
    pose.position = 1, 2, 3
    kept[0].light.diffuse = 1, 0, 0
    properties["floor"] = "2"
    properties.update(room="7", wing="east")
    assert properties.pop("wing") == "east"
    row = mesh.array("position")[0]
    row[0] = row[1:][0] = 5
    row[:2] += 1
    assert row[:2].tolist() == [6, 6]
    positions[:, 2] += 1
    positions[0][0] = 9
    positions *= 2
    numpy.random.default_rng(1).shuffle(positions)
    assert node.position == (0, 0, 0) and node.properties == {} and properties == {"floor": "2", "room": "7"}
    node.pose = pose
    mesh.set_array("position", positions)
    assert node.position == (1, 2, 3) and mesh.box.max == (18, 1, 3)
    assert {type(positions + 1), type(pickle.loads(pickle.dumps(positions)))} == {numpy.ndarray}
    assert pickle.loads(pickle.dumps(properties)) == properties


def test_help_has_the_headers_comments():
    assert "cycle" in larch.Node.add_child.__doc__
    assert "eye" in inspect.signature(larch.Node.render).parameters

"""Meshes and images, to and from NumPy."""
import numpy
import pytest

import larch

CORNERS = numpy.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "f4")


@pytest.mark.parametrize("positions", [CORNERS, CORNERS.astype("f8"), CORNERS.astype(">f4"), CORNERS.tolist(),
                                       CORNERS[::-1], numpy.asfortranarray(CORNERS), numpy.tile(CORNERS, 2)[:, :3]])
def test_a_mesh_takes_any_layout(positions):
    mesh = larch.Mesh(positions, [[0, 1, 2], [2, 1, 3]])
    assert numpy.array_equal(mesh.array("position"), positions)
    assert mesh.triangle_count == 2 and mesh.primitives[0].indices.tolist() == [0, 1, 2, 2, 1, 3]


def test_a_meshs_arrays_keep_their_type_and_outlive_it():
    mesh = larch.Mesh(CORNERS, mode="points", colors=numpy.full((4, 4), 255, "u1"))
    mesh.set_array(larch.Attribute.TEXCOORD0 + 1, numpy.broadcast_to([0.5, 1], (4, 2)))
    colors = mesh.array("color")
    assert mesh.array(larch.Attribute.TEXCOORD0 + 1).tolist() == [[0.5, 1]] * 4
    assert mesh.primitives[0].mode == larch.PrimitiveMode.POINTS
    mesh.set_array("color", None)
    assert mesh.array("color") is None and colors.dtype == "u1" and colors.min() == 255


@pytest.mark.parametrize("indices", [[0, 1, 4], [0, 1, -1], [0, 1, 2**32], [0, 1, 1.5]])
def test_bad_indices(indices):
    with pytest.raises(ValueError):
        larch.Mesh(CORNERS, indices)


def test_a_height_field():
    box = larch.height_field([[0, 0, 0], [0, 5, 0]], (2, 4)).measure().box
    assert box == ((-1, -2, 0), (1, 2, 5))


@pytest.mark.parametrize("shape, dtype", [((2, 3), "u1"), ((2, 3, 2), "u1"), ((2, 3, 3), "u1"), ((2, 3, 4), "f4"),
                                          ((2, 3), "f4"), ((5, 2, 3, 4), "u1")])
def test_images_keep_their_pixels(shape, dtype):
    pixels = numpy.arange(numpy.prod(shape), dtype=dtype).reshape(shape)
    image = larch.Image(pixels)
    assert (image.width, image.height, image.pixels.dtype) == (3, 2, dtype)
    assert numpy.array_equal(image, pixels)


def test_the_top_row_is_first():
    image = larch.Image(numpy.array([[255], [0]], "u1"))
    assert image.color_at(0, 1).r == 1 and image.color_at(0, 0).r == 0


def test_pixels_are_shared_and_keep_their_image():
    with larch.Image(numpy.zeros((600, 600, 3), "u1")) as image:
        pixels = numpy.asarray(image)
        image.edit()[0, 1] = 7
    assert pixels[0, 1].tolist() == [7, 7, 7] and not pixels.flags.writeable


def test_a_notebook_gets_a_png():
    image = larch.sphere().render(width=32, height=24)
    assert image._repr_png_().startswith(b"\x89PNG")
    assert numpy.array_equal(larch.Image.from_bytes(image._repr_png_()), image)


def test_bad_pixels():
    with pytest.raises(ValueError, match="5 channels"):
        larch.Image(numpy.zeros((2, 2, 5), "u1"))
    with pytest.raises(ValueError, match="RGBA has 4"):
        larch.Image(numpy.zeros((2, 2, 3), "u1"), "rgba")
    with pytest.raises(ValueError, match="0 to 255"):
        larch.Image([[256]])
    with pytest.raises(larch.ArgumentError, match="render target"):
        larch.Image.create_target(2, 2, "rgba").pixels


def test_large_whole_numbers_keep_every_digit():
    positions = [(500000001, 4000000001, 0), (500000002, 4000000001, 0), (500000001, 4000000002, 0)]
    assert larch.Mesh(positions).array("position").tolist() == [list(row) for row in positions]


def test_reading_a_cut_image_says_so_at_once():
    noise = larch.Image(numpy.random.default_rng(1).integers(0, 255, (64, 64, 3)))
    with pytest.warns(larch.LarchWarning) as caught:
        assert larch.Image.from_bytes(noise.to_bytes("jpg")[:2000]).pixels.shape == (64, 64, 3)
    assert caught[0].message.code == larch.ErrorCode.ERROR_DAMAGED
    with pytest.warns(larch.LarchWarning), pytest.raises(larch.DamagedError):
        larch.Image.from_bytes(noise.to_bytes("png")[:2000]).color_at(0, 0)

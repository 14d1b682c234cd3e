import numpy as np
import pytest
from PIL import Image

from pirjax.cli.images import read_image
from pirjax.errors import FormatError

RGB = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)
GREY = RGB[..., 0]
AS_RGB = np.dstack([GREY] * 3)


def palette():
    image = Image.fromarray(np.arange(24, dtype=np.uint8).reshape(4, 6))
    image.putpalette(RGB.tobytes())
    return image


@pytest.mark.parametrize(
    ("name", "image", "wanted"),
    [
        ("a.PNG", Image.fromarray(RGB), RGB),
        ("a.bmp", Image.fromarray(RGB), RGB),
        ("grey.png", Image.fromarray(GREY), AS_RGB),
        ("bits.png", Image.fromarray(GREY > 99), (AS_RGB > 99) * 255),
        ("palette.gif", palette(), RGB),
        ("opaque.png", Image.fromarray(RGB).convert("RGBA"), RGB),
        ("deep.png", Image.fromarray(GREY.astype(np.uint16) * 257), AS_RGB),
        ("deep.tiff", Image.fromarray((GREY.astype(np.uint16) * 257).astype(">u2")), AS_RGB),
        ("deep.pgm", Image.fromarray(GREY.astype(np.int32) * 257), AS_RGB),
        ("print.tiff", Image.fromarray(RGB).convert("CMYK"), RGB),
    ],
)
def test_every_kind_gives_8_bit_rgb(tmp_path, capsys, name, image, wanted):
    image.save(tmp_path / name)
    pixels = read_image((tmp_path / name).rename(tmp_path / "no_suffix"))
    assert (pixels.dtype, capsys.readouterr().err) == (np.uint8, "")
    np.testing.assert_array_equal(pixels, wanted)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tiff"])
def test_a_photo_is_turned_upright(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(RGB).save(turned := tmp_path / name, exif=exif)
    Image.fromarray(RGB).save(plain := tmp_path / f"plain_{name}")
    np.testing.assert_array_equal(read_image(turned), np.rot90(read_image(plain), -1))


def test_what_is_transparent_is_white(tmp_path, capsys):
    ink = np.dstack([0 * RGB, GREY])
    Image.fromarray(ink).save(path := tmp_path / "ink.png")
    np.testing.assert_array_equal(read_image(path), 255 - AS_RGB)
    assert "read as white" in capsys.readouterr().err
    np.testing.assert_array_equal(read_image(path, "RGBA"), ink)
    palette().save(path, transparency=0)
    assert read_image(path)[0, :2].tolist() == [[255] * 3, RGB[0, 1].tolist()]


def test_only_the_first_page_is_read(tmp_path, capsys):
    first, second = Image.fromarray(RGB), Image.fromarray(255 - RGB)
    first.save(path := tmp_path / "scan.tiff", save_all=True, append_images=[second])
    np.testing.assert_array_equal(read_image(path), RGB)
    assert "only the first is read" in capsys.readouterr().err


def test_files_that_cannot_be_read(tmp_path):
    Image.fromarray(GREY.astype(np.float32)).save(path := tmp_path / "a.tiff")
    with pytest.raises(FormatError, match="a.tiff: the pixels are neither 8-bit nor 16-bit"):
        read_image(path)
    Image.fromarray(RGB).save(path := tmp_path / "a.png")
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(FormatError, match="a.png: cannot read the image"):
        read_image(path)
    Image.fromarray(RGB).save(path := tmp_path / "a.eps")
    with pytest.raises(FormatError, match="nor an image that can be read"):
        read_image(path)

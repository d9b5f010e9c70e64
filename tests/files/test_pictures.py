"""A picture reaches the model as the user sees it, within every provider's limits."""

import base64
import io
import random

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from .attaching import file, picture, pictures_in


def opened(url):
    header, _, data = url.partition(",")
    image = Image.open(io.BytesIO(base64.b64decode(data)))
    assert header == f"data:{image.get_format_mimetype()};base64"
    return image


@pytest.fixture
def seen(provider):
    def seen():
        (url,) = pictures_in(provider)
        return opened(url)

    return seen


@pytest.mark.parametrize(
    ("kind", "media_type"), [("HEIF", "image/heic"), ("HEIF", "image/jpeg"), ("AVIF", ""), ("BMP", "")]
)
def test_a_picture_that_the_model_does_not_take_becomes_a_jpeg(read, seen, kind, media_type):
    assert read(file("photo", picture(kind), media_type)) == ('The file "photo":', None)

    assert (seen().format, seen().size) == ("JPEG", (64, 32))
    assert seen().getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=8)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF"])
def test_a_photo_is_upright_and_does_not_say_where_it_was_taken(read, seen, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.ImageDescription] = "Home"

    photo = Image.new("RGB", (64, 32), "blue")
    photo.paste("red", (0, 0, 16, 16))

    read(file("photo", picture(kind, photo, exif=exif.tobytes())))

    assert (seen().size, dict(seen().getexif())) == ((32, 64), {})
    assert seen().getpixel((27, 4)) == pytest.approx((255, 0, 0), abs=16)


@pytest.mark.parametrize(("mode", "colour", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32_768, 128)])
def test_transparent_and_deep_pictures_keep_their_look(read, seen, mode, colour, grey):
    read(file("scan.tiff", picture("TIFF", Image.new(mode, (8, 8), colour))))

    assert seen().getpixel((4, 4)) == pytest.approx((grey,) * 3, abs=2)


def test_a_white_drawing_on_a_transparent_ground_stays_visible(read, seen):
    drawing = Image.new("RGBA", (8, 8))
    drawing.paste("white", (0, 0, 4, 8))

    read(file("logo.tiff", picture("TIFF", drawing)))

    assert [seen().convert("L").getpixel((x, 4)) for x in (0, 7)] == pytest.approx([255, 0], abs=8)


def test_of_a_scan_with_many_pages_the_model_gets_the_first(read, seen):
    scan = picture("TIFF", save_all=True, append_images=[Image.new("RGB", (8, 8))])

    text, problem = read(file("scan.tiff", scan))

    assert ("Only the start" in text, problem, seen().size) == (True, "cut", (64, 32))


@pytest.mark.parametrize("media_type", ["", "image/jpeg", "text/plain"])
def test_a_common_picture_is_sent_as_it_is_under_its_true_type(read, provider, media_type):
    read(file("photo.jpg", png := picture("PNG"), media_type))

    assert pictures_in(provider) == [f"data:image/png;base64,{base64.b64encode(png).decode()}"]


def test_a_location_in_a_png_s_text_does_not_go_along(read, seen):
    (info := PngImagePlugin.PngInfo()).add_itxt(
        "XML:com.adobe.xmp", "<exif:GPSLatitude>52,31N</exif:GPSLatitude>", zip=True
    )

    read(file("shot.png", picture("PNG", pnginfo=info)))

    assert (seen().format, seen().info) == ("PNG", {})


@pytest.mark.parametrize("is_tall", [True, False])
def test_a_long_screenshot_goes_in_pieces_that_can_still_be_read(read, provider, is_tall):
    shot = Image.new("RGB", (1440, 8570), "white")
    shot.paste("red", (0, 8560, 1440, 8570))

    text, problem = read(file("page.png", picture("PNG", shot if is_tall else shot.transpose(Image.TRANSPOSE))))

    pieces = [opened(url) for url in pictures_in(provider)]
    sizes = [piece.size if is_tall else piece.size[::-1] for piece in pieces]
    assert (text, problem) == ('The file "page.png", in 5 pieces that overlap:', None)
    assert (sizes, pieces[-1].getpixel((-1, -1))) == ([(1440, 2000)] * 4 + [(1440, 970)], (255, 0, 0))


def test_of_an_endless_screenshot_the_model_gets_the_start(read, provider):
    _, problem = read(file("page.png", picture("PNG", Image.new("1", (100, 30_000)))))

    assert (problem, len(pictures_in(provider))) == ("cut", 10)


@pytest.mark.parametrize(("size", "sent"), [((2048, 1024), (2000, 1000)), ((1170, 2532), (924, 2000))])
def test_no_side_is_longer_than_claude_takes_among_many_pictures(read, seen, size, sent):
    read(file("shot.png", picture("PNG", Image.new("RGB", size))))

    assert seen().size == sent


def test_a_png_of_too_many_bytes_becomes_a_jpeg_of_the_same_size(read, seen):
    noise = Image.frombytes("RGB", (1200, 1200), random.Random(1).randbytes(1200 * 1200 * 3))

    read(file("photo.png", picture("PNG", noise)))

    assert (seen().format, seen().size) == ("JPEG", (1200, 1200))


def test_of_an_animation_the_model_gets_the_first_frame_and_both_are_told(read, seen):
    text, problem = read(file("a.gif", picture("GIF", save_all=True, append_images=[Image.new("RGB", (64, 32))])))

    assert ("Only the start" in text, problem, seen().getpixel((1, 1))) == (True, "cut", (255, 0, 0))

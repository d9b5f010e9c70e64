"""Files as a page attaches them, and what the chat says became of them."""

import base64
import io
import secrets
import zipfile
from pathlib import Path

import pillow_heif
from PIL import Image

SAMPLES = Path(__file__).with_name("samples")


def file(name, data=None, media_type=""):
    """Without data, a sample. A browser's reader gives a file of no known type the general one."""
    data = (SAMPLES / name).read_bytes() if data is None else data
    url = f"data:{media_type or 'application/octet-stream'};base64,{base64.b64encode(data).decode()}"
    return {"type": "file", "filename": name, "mediaType": media_type, "url": url}


def changed(name, entry=None, change=None):
    """A sample that no request has seen, with one entry of its zip changed."""
    with (
        zipfile.ZipFile(SAMPLES / name) as old,
        zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        new.comment = secrets.token_hex().encode()
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == entry else old.read(each))
    return file(name, data.getvalue())


def picture(kind, image=None, **options):
    pillow_heif.register_heif_opener()
    (image or Image.new("RGB", (64, 32), "red")).save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def saved(name, document):
    """A document of python-docx or python-pptx."""
    document.save(data := io.BytesIO())
    return file(name, data.getvalue())


def pictures_in(provider):
    contents = [message["content"] for message in provider.last["messages"] if isinstance(message["content"], list)]
    return [item["image_url"]["url"] for content in contents for item in content if item["type"] == "image_url"]


def reports(messages):
    return [part["data"] for message in messages for part in message["parts"] if part["type"] == "data-pilot-files"]


def problems(chat):
    """By the name of each file that has one, as a page would show them."""
    codes = {
        (message_id, int(index)): code
        for report in reports(chat.messages)
        for message_id, files in report.items()
        for index, code in files.items()
    }
    return {
        part["filename"]: code
        for message in chat.messages
        for index, part in enumerate(part for part in message["parts"] if part["type"] == "file")
        if (code := codes.get((message["id"], index)))
    }

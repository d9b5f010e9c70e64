"""Django with its usual middleware. As a script, it serves stored chats: `django_project.py FOLDER`."""

import asyncio
import socket
import sys
from pathlib import Path

import django
import uvicorn
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import path
from pydantic_ai.models.function import FunctionModel

from agentickit_pai import create_pilot_handler

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]


def configure(folder, **changes):
    # A process has one set of settings, which the tests of several folders share.
    if settings.configured:
        return
    settings.configure(
        SECRET_KEY="synthetic",
        ALLOWED_HOSTS=["127.0.0.1"],
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "django.db"}},
        LOGGING_CONFIG=None,
        # Django would set the process's own.
        TIME_ZONE=None,
        USE_TZ=False,
        **changes,
    )
    django.setup()


def plain_middleware(get_response):
    """Like WhiteNoise's, it cannot be async, so Django calls the view from a thread that waits for it."""
    return lambda request: get_response(request)


async def _outlast_the_server(messages, info):
    yield "Before. "
    while not server.should_exit:  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    for _ in range(10):
        yield "After. "
        await asyncio.sleep(0.05)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    configure(folder, ROOT_URLCONF=__name__)
    model = FunctionModel(stream_function=_outlast_the_server)
    pilot = create_pilot_handler(model=model, user=lambda _: "ada", chats=f"sqlite:///{folder}/chats.db")
    urlpatterns = [path("", pilot.respond)]
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    server = uvicorn.Server(uvicorn.Config(get_asgi_application(), log_level="error", lifespan="off"))
    server.run([listener])

"""An ASGI app's answer as a Flask view's response. Only a request from Flask imports this."""

from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import flask
from starlette.exceptions import HTTPException
from werkzeug import exceptions
from werkzeug.local import LocalProxy

from ..limits import Limits
from ..runtime.threads import around_plain_functions
from ..runtime.timings import Timings
from . import wsgi
from .host import AppFor


def respond(app_for: AppFor, request: flask.Request, limits: Limits, timings: Timings) -> flask.Response:
    app, request = unproxied(flask.current_app), unproxied(request)
    asked = wsgi.WsgiRequest(
        own=request,
        environ=request.environ,
        path=request.root_path + request.path,
        root_path=request.root_path,
        body=_read_body(request, limits),
        around_run=partial(_own_contexts, app),
        around_function=_sign_in_with,
    )
    status, headers, content = wsgi.respond(app_for, asked, timings)
    response = app.response_class(content, status, headers.items())
    if "content-type" not in headers:
        del response.headers["content-type"]
    return response


async def respond_async(app_for: AppFor, request: flask.Request, limits: Limits, timings: Timings) -> flask.Response:
    """An async view's loop ends with the view, so this goes back to the request's thread. Flask has asgiref then."""
    from asgiref.sync import sync_to_async

    return await sync_to_async(respond)(app_for, request, limits, timings)


def unproxied(value: Any) -> Any:
    """A proxy such as Flask-Login's `current_user` would look for its value again in each tool, after the request."""
    return value._get_current_object() if isinstance(value, LocalProxy) else value  # pyright: ignore


def _read_body(request: flask.Request, limits: Limits) -> bytes:
    request.max_content_length = limits.body_bytes + 1
    try:
        return request.get_data()
    except exceptions.RequestEntityTooLarge:
        # The handler refuses the request by its Content-Length.
        return b""


def _sign_in_with(function: Callable[[], Any]) -> Any:
    try:
        return unproxied(function())
    except exceptions.HTTPException as error:
        # `abort` also takes a response, which is usually a redirect to the sign-in page.
        status = error.code if error.code and error.code >= 400 else 401
        raise HTTPException(status, error.description) from error


@asynccontextmanager
async def _own_contexts(app: flask.Flask) -> AsyncGenerator[None]:
    """The request's context is torn down when the view returns, and nothing would close what a tool opened in it."""
    with app.app_context(), around_plain_functions(app.app_context):
        yield

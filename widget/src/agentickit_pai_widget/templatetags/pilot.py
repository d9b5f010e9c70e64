"""`{% pilot_chat %}` writes the script and the element."""

# Django ships no type annotations.
# pyright: basic, reportReturnType=false

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django import template
from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.shortcuts import resolve_url
from django.templatetags.static import static
from django.urls import get_script_prefix
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

register = template.Library()

_HAS_SCRIPT = "agentickit_pai_widget.has_script"


@register.simple_tag(takes_context=True)
def pilot_script(context: template.Context, *, nonce: object = None) -> str:
    """It is optional. In `<head>`, it has an open chat in place for the page's first paint."""
    # Only the outermost of these is shared with included templates.
    page = context.render_context.dicts[0]
    if page.get(_HAS_SCRIPT):
        return ""
    page[_HAS_SCRIPT] = True
    script = {"src": static("pilot/pilot.js"), "nonce": _nonce(context) if nonce is None else nonce}
    return format_html('<script type="module"{} blocking="render"></script>', _html(script))


@register.simple_tag(takes_context=True)
def pilot_chat(
    context: template.Context,
    *,
    api_url: str | None = None,
    headers: Mapping[str, str] | str | None = None,
    nonce: object = None,
    **attributes: Any,
) -> str:
    """Each keyword is an attribute of `<pilot-chat>`, with `_` for `-`. `api_url` may be a URL pattern's name."""
    own_headers = _as_mapping(headers)
    element = {
        "api-url": resolve_url(api_url) if api_url else f"{get_script_prefix()}api/pilot",
        "headers": {**_csrf_header(context), **own_headers},
        "cookie-headers": _csrf_cookie(own_headers),
        "lang": get_language(),
        "user": None if "user" in attributes else _user_id(context),
        # A storage may rename each file, or sign its URL.
        "chunks": {name: static(f"pilot/{name}") for name in _chunk_names()},
        **{name.replace("_", "-"): value for name, value in attributes.items()},
    }
    return format_html("{}<pilot-chat{}></pilot-chat>", pilot_script(context, nonce=nonce), _html(element))


def _csrf_header(context: template.Context) -> dict[str, str]:
    # Using this lazy value is what makes Django set the cookie.
    token = context.get("csrf_token")
    return {_csrf_header_name(): str(token)} if token and token != "NOTPROVIDED" else {}


def _csrf_cookie(own_headers: Mapping[str, str]) -> dict[str, str] | None:
    """Each login changes the token, and only the cookie tells an older tab of that."""
    name = _csrf_header_name()
    is_given = name.lower() in map(str.lower, own_headers)
    is_readable = not (settings.CSRF_USE_SESSIONS or settings.CSRF_COOKIE_HTTPONLY)
    return {name: settings.CSRF_COOKIE_NAME} if is_readable and not is_given else None


def _csrf_header_name() -> str:
    return settings.CSRF_HEADER_NAME.removeprefix("HTTP_").replace("_", "-")


def _user_id(context: template.Context) -> object:
    """With it, the next user of a tab never sees the last one's draft."""
    return getattr(getattr(getattr(context, "request", None), "user", None), "pk", None)


def _as_mapping(headers: Mapping[str, str] | str | None) -> Mapping[str, str]:
    """A template has no literal for a dictionary, so it may give JSON."""
    return json.loads(headers or "{}") if isinstance(headers, str) else headers or {}


def _nonce(context: template.Context) -> object:
    """Django 6 puts it in the context, and django-csp on the request. Either is false until it has been used."""
    nonce = context.get("csp_nonce")
    return getattr(getattr(context, "request", None), "csp_nonce", None) if nonce is None else nonce


@cache
def _chunk_names() -> list[str]:
    files = (Path(__file__).parents[1] / "static/pilot").iterdir()
    return sorted(file.name for file in files if file.name not in ("pilot.js", "LICENSES.txt"))


def _html(attributes: Mapping[str, object]) -> str:
    given = {name: value for name, value in attributes.items() if value is not None and value is not False}
    return mark_safe("".join(f" {name}" if it is True else f' {name}="{_escape(it)}"' for name, it in given.items()))


def _escape(value: object) -> str:
    text = json.dumps(value, cls=DjangoJSONEncoder) if isinstance(value, dict | list | tuple) else str(value)
    # Django takes a template's own literals and translations for safe HTML, though a quote would end the attribute.
    return conditional_escape(text).replace('"', "&quot;")

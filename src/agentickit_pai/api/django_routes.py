"""Asks Django where a path leads. Its patterns have an order and converters, which a list of templates would lose."""

import re
import sys

from .paths import Route

# A converter, a class of characters, a wildcard, or a group that has no other inside it.
_VARIABLE = re.compile(r"<[^<>]*>|\[(?:\\.|[^\]\\])*\]|\\[dswDSW]|\.[*+]|\([^()\[]*\)")
_SYNTAX = re.compile(r"\\Z|[\\^$?*+]")


def django_route_at(prefix: str, path: str) -> Route | None:
    """Returns the route that takes this path, without the prefix. Middleware may hide that an app is Django's."""
    if "django.core.handlers.asgi" not in sys.modules:
        return None
    settings, urls = sys.modules["django.conf"].settings, sys.modules["django.urls"]
    if not (settings.configured and getattr(settings, "ROOT_URLCONF", None)):
        return None
    prefix = prefix.removeprefix((settings.FORCE_SCRIPT_NAME or "").rstrip("/"))
    try:
        template: str = urls.resolve(prefix + path).route
    except urls.Resolver404:
        return None
    while _VARIABLE.search(template):
        template = _VARIABLE.sub("{value}", template)
    segments = _SYNTAX.sub("", template).split("/")
    return Route("/".join(["", *segments[prefix.count("/") :]]))

"""Settings for examples/django with its static files renamed and on a CDN, whose scripts need a nonce."""

import os
import secrets

from desk.settings import *  # noqa: F403
from desk.settings import MIDDLEWARE

STATIC_URL = f"{os.environ['CDN']}/"
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.ManifestStaticFilesStorage"}}
MIDDLEWARE = [f"{__name__}.with_a_nonce", *MIDDLEWARE]


def with_a_nonce(get_response):
    def middleware(request):
        request.csp_nonce = secrets.token_hex(8)
        response = get_response(request)
        scripts = f"'nonce-{request.csp_nonce}' {STATIC_URL}django_htmx/"
        response["Content-Security-Policy"] = f"default-src 'self'; style-src {STATIC_URL}; script-src {scripts}"
        return response

    return middleware

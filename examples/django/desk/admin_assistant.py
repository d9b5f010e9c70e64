"""The admin's assistant has no tools of its own. It uses the screen, so it can do only what its user can."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from agentickit_pai import create_pilot_handler

pilot = create_pilot_handler(
    model=settings.PILOT_MODEL,
    user=lambda user: user.pk if user.is_staff else None,
    chats=settings.PILOT_CHATS,
    namespace="admin",
)


def chat(request: HttpRequest) -> HttpResponseBase:
    return pilot.respond(request, deps=request.user)

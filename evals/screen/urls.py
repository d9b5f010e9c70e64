"""The example's pages, with an assistant that has no server tools, so that it must use the screen."""

from desk.urls import urlpatterns as desk
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import path

from agentickit_pai import create_pilot_handler
from evals.servers import LIMITS

pilot = create_pilot_handler(
    model=settings.PILOT_MODEL, user=lambda user: user.pk, chats=settings.PILOT_CHATS, namespace="evals", limits=LIMITS
)


def chat(request: HttpRequest) -> HttpResponseBase:
    return pilot.respond(request, deps=request.user)


urlpatterns = [path("api/pilot", chat), path("api/admin-pilot", chat), *desk]

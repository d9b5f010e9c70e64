"""This endpoint as the view of a Django project, for an ASGI server and for a WSGI one."""

# Django has no types.
# pyright: basic

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.core.wsgi import get_wsgi_application
from django.urls import path

from agentickit_pai import create_pilot_handler

settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SECRET_KEY="none")
pilot = create_pilot_handler(model="openai/synthetic", system="Be brief.")
urlpatterns = [path("", pilot.respond)]
app = get_asgi_application()
wsgi = get_wsgi_application()

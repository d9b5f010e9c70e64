from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.contrib.staticfiles.urls import staticfiles_urlpatterns
from django.urls import path
from tickets import assistant, views

from . import admin_assistant

urlpatterns = [
    path("", views.ticket_list, name="tickets"),
    path("tickets/<int:number>/", views.ticket_detail, name="ticket"),
    path("sign-in/", LoginView.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("api/pilot", assistant.chat),
    path("api/admin-pilot", admin_assistant.chat, name="admin-chat"),
    path("admin/", admin.site.urls),
    *staticfiles_urlpatterns(),  # With DEBUG, this serves them under uvicorn and gunicorn too.
]

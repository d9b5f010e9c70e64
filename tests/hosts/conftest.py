import pytest
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import connections

from . import django_project


@pytest.fixture(scope="session")
def users(tmp_path_factory):
    """Sets Django up, which a process can do once."""
    django_project.configure(tmp_path_factory.mktemp("django"))
    call_command("migrate", verbosity=0)
    yield get_user_model().objects
    connections.close_all()

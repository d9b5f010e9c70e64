from desk.settings import *  # noqa: F403

ROOT_URLCONF = "evals.screen.urls"

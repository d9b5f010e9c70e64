from hypothesis import HealthCheck, settings

from tests.support.fixtures import _stage, any_page, endpoint, handler, host, node, page, provider  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

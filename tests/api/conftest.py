from .sites import _django, model, site  # noqa: F401

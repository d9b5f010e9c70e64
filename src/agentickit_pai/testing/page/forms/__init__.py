"""A form, as `usePilotForm` with a `schema` offers it. `react/src/forms` has the same rules."""

from .tools import Form, FormTools

__all__ = ["Form", "FormTools"]

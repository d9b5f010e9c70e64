"""A user's id, as the app gives it."""

from uuid import UUID

UserId = str | int | UUID


def user_text(user: object) -> str | None:
    """Returns None for what is no id. `7` and `"7"` are one user, and `False`, from `user and user.id`, is nobody."""
    if isinstance(user, str):
        return user
    return str(user) if isinstance(user, UserId) and not isinstance(user, bool) else None

"""Each function here mounts one page, and returns what a task may check afterwards."""

from .booking import booking
from .expenses import expenses
from .guests import guests
from .home import home
from .inbox import inbox
from .parcels import parcels
from .settings import settings
from .shop import shop
from .tickets import tickets
from .todos import todos

__all__ = ["booking", "expenses", "guests", "home", "inbox", "parcels", "settings", "shop", "tickets", "todos"]

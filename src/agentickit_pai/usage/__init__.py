"""What each request uses, who it belongs to, and how much each user may use."""

from .accounts import Account, Accounts
from .budgets import Budgets
from .counters import RedisCounters, Spent
from .meter import Meter

__all__ = ["Account", "Accounts", "Budgets", "Meter", "RedisCounters", "Spent"]

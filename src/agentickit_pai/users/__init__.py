"""Who a user is: their id, and the namespace that keeps them apart from another handler's."""

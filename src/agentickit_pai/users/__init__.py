"""A user has an id, and a namespace that keeps them apart from another handler's users."""

"""Our own `ConversationStore`, in SQLite or PostgreSQL. It is imported only for a URL, since it needs an extra."""

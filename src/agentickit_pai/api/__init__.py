"""The app's own API as tools: its OpenAPI operations, called as the signed-in user."""

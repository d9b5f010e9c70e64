"""Tasks that a model does through the screen, in a browser, on the pages and the admin of examples/django."""

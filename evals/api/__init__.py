"""Tasks on a small API, done with `ApiToolset` and with tools that are written out for the same routes."""

"""The built chat, in `static/pilot`. It is a Django app, and a package for Starlette's `StaticFiles`."""

"""The local web page. Each view reads a request, calls the library and fills a template."""

from selpref.explorer.app import create_app

__all__ = ["create_app"]

"""The model folder: reading it, writing it, and looking words up in it."""

from selpref.store.folder import FORMAT_VERSION, SHIPPED, Store

__all__ = ["FORMAT_VERSION", "SHIPPED", "Store"]

from catalog.admin import audio, imports, items, listeners, tags

__all__ = ["audio", "imports", "items", "listeners", "tags"]

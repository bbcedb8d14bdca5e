from catalog.admin import audio, imports, items

__all__ = ["audio", "imports", "items"]

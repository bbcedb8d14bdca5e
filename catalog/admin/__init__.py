from catalog.admin import audio, imports

__all__ = ["audio", "imports"]

from similarity.admin import evaluations, methods

__all__ = ["evaluations", "methods"]

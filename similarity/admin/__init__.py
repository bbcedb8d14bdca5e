from similarity.admin import evaluations, methods, overrides, runs

__all__ = ["evaluations", "methods", "overrides", "runs"]

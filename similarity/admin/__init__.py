from similarity.admin import evaluations

__all__ = ["evaluations"]

"""`bounded`, in place of `lru_cache` for whatever holds a model, a study or a table."""

from modeling.cache import bounded

__all__ = ["bounded"]

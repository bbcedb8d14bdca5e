from similarity.models import evaluations as evaluations
from similarity.models.methods import Method, Override, Place, Placement
from similarity.models.runs import Neighbor, Pulse, Run, Shard, Unlisted

__all__ = [
    "Method",
    "Neighbor",
    "Override",
    "Place",
    "Placement",
    "Pulse",
    "Run",
    "Shard",
    "Unlisted",
]

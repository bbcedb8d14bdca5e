from listening.models.frozen import Arm, Preparation, Query, Stimulus
from listening.models.studies import PlaylistTest, Study, Survey
from listening.models.trials import Ballot, Hearing, Participant, Trial

__all__ = [
    "Arm",
    "Ballot",
    "Hearing",
    "Participant",
    "PlaylistTest",
    "Preparation",
    "Query",
    "Stimulus",
    "Study",
    "Survey",
    "Trial",
]

"""Studies, trials and ballots."""

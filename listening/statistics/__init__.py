"""Numbers from ballots. Nothing here knows Django, and SciPy and choix load with it."""

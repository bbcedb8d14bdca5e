"""From a draft's settings to frozen lists and clips."""

"""The pages under /listen/."""

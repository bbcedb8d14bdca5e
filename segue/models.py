"""The workbench's own tables."""

#!/usr/bin/env python
"""The same as the `segue` command."""

from segue.cli import main

if __name__ == "__main__":
    main()

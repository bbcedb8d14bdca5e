"""`measuring.py FILE COMMAND…` runs the command, and writes its seconds and peak bytes to the file.

A process's peak memory starts from its parent's, so the parent has to be as small as this one.
"""

import os
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    Path(sys.argv[1]).write_text(f"{time.perf_counter() - started} {peak}")
    sys.exit(status != 0)

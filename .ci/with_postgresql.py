"""Run a command with TEST_DATABASE_URL naming a throwaway PostgreSQL server."""

import os
import subprocess
import sys

from benchmarks.servers import PostgreSQL

with PostgreSQL() as server:
    status = subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": server.url()})
sys.exit(status)

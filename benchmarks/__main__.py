"""Every benchmark in turn: `python -m benchmarks DATA`."""

import os
import subprocess
import sys

SIMULATED = ("peers", "speed", "scaling", "reading", "browser", "load")
REAL = ("accuracy", "subsets", "courses", "species", "structure", "ecoli")

for name in SIMULATED + (REAL if sys.argv[1:] else ()):
    print(f"\n# {name}", flush=True)
    command = [sys.executable, "-m", f"benchmarks.{name}", *(sys.argv[1:] if name in REAL else [])]
    subprocess.run(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True)

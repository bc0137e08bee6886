"""What the server that forks commands loads once, so that each command need not."""

import gc
import importlib

import claimeval
from claimeval.service.cli import group

for name in claimeval.__all__:
    getattr(claimeval, name)
for name in ("claimeval.service.cli", "claimeval.service.server", "cvxpy", "tests.faults.rig"):
    importlib.import_module(name)
# A slow command would otherwise send more requests than a quick one.
group.PROBE_SECONDS = 3600
gc.freeze()

"""What the server that forks commands loads once, so that each command need not."""

import gc
import importlib

import claimeval

for name in claimeval.__all__:
    getattr(claimeval, name)
for name in ("claimeval.service.cli", "claimeval.service.server", "cvxpy", "tests.faults.rig"):
    importlib.import_module(name)
gc.freeze()

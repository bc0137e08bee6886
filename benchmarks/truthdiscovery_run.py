"""Runs the `truthdiscovery` package, in an interpreter of its own: JSON in on stdin, JSON out on stdout."""

import json
import sys
from unittest.mock import MagicMock

# It imports Cairo for drawing, which needs a C library and is not used here.
sys.modules["cairo"] = MagicMock()


def main() -> None:
    import truthdiscovery as package

    task = json.load(sys.stdin)
    data = package.Dataset(map(tuple, task["triples"]), implication_function=lambda *_: -1)
    algorithms = {
        "sums": package.Sums,
        "truthfinder": package.TruthFinder,
        "average-log": package.AverageLog,
        "investment": package.Investment,
        "pooled-investment": package.PooledInvestment,
    }
    results = {"vote": package.MajorityVoting().run(data)}
    for name, algorithm in algorithms.items():
        results[name] = algorithm(iterator=package.FixedIterator(task["rounds"])).run(data)
    fields = ("trust", "belief", "iterations")
    json.dump({name: {f: getattr(result, f) for f in fields} for name, result in results.items()}, sys.stdout)


if __name__ == "__main__":
    main()

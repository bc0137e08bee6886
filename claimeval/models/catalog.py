"""Finds a model by its name, its rule file or its stored run. Each is imported only when chosen."""

from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from claimeval.errors import InputError

if TYPE_CHECKING:
    from claimeval.models.default.model import DefaultModel
    from claimeval.models.model import Model
    from claimeval.models.rule_model import RuleModel
    from claimeval.rules import Program

RULE_MODELS = ("default", "with-priors", "paper")
"""Each is the rule file of that name in this folder."""
BASELINES = {
    "vote": "baselines:VOTE",
    "sums": "baselines:SUMS",
    "truthfinder": "baselines:TRUTHFINDER",
    "average-log": "baselines:AVERAGE_LOG",
    "investment": "baselines:INVESTMENT",
    "pooled-investment": "baselines:POOLED_INVESTMENT",
}
"""To add a baseline, name a module of this folder and the `Model` in it. `compare` runs them all."""
_IN_PYTHON = {"checkthat": "checkthat:CHECKTHAT", **BASELINES}
_ON_PAGES = {f"{name}:pages": name for name in BASELINES}
MODELS = (*RULE_MODELS, *_IN_PYTHON, *_ON_PAGES)


def load_model(
    name: str | None = None, rules: "str | Path | Program | None" = None, solver: str | None = None
) -> "Model":
    if name is not None and rules is not None:
        raise InputError("Choose a model or a rule file, not both.")
    if name in _ON_PAGES:
        from claimeval.models.baselines import OnPages

        return OnPages(load_model(_ON_PAGES[name]))
    if name in _IN_PYTHON:
        model: Model = resolve_name(f"claimeval.models.{_IN_PYTHON[name]}")
        return model
    if name not in (None, *RULE_MODELS):
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    from claimeval.models.rule_files import load_rules, shipped_rules

    if rules is None:
        return model_of_rules(shipped_rules(name or "default"), solver)
    return model_of_rules(load_rules(rules) if isinstance(rules, str | Path) else rules, solver)


def model_of_rules(program: "Program", solver: str | None = None) -> "DefaultModel | RuleModel":
    """Only the default model computes signals."""
    if program.signals:
        from claimeval.models.default.model import DefaultModel

        return DefaultModel(program, solver)
    from claimeval.models.rule_model import RuleModel

    return RuleModel(program, solver)


@lru_cache(maxsize=16)
def model_of_run(name: str, rules: str | None) -> "Model":
    """The model that made a run, from the name and the rules that the run keeps."""
    from claimeval.rules import parse

    return model_of_rules(parse(rules)) if rules else load_model(name)

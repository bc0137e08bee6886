"""Finds a model by its name or its rule file. Each is imported only when chosen."""

from pathlib import Path
from typing import TYPE_CHECKING

from claimeval.errors import InputError

if TYPE_CHECKING:
    from claimeval.corpus import Model
    from claimeval.rules import Program

RULE_MODELS = ("default", "paper")
BASELINES = ("vote", "sums", "truthfinder", "average-log", "investment", "pooled-investment")
BASELINES_ON_PAGES = tuple(f"{name}:pages" for name in BASELINES)
MODELS = (*RULE_MODELS, "checkthat", *BASELINES, *BASELINES_ON_PAGES)


def load_model(
    name: str | None = None, rules: "str | Path | Program | None" = None, solver: str | None = None
) -> "Model":
    if name is not None and rules is not None:
        raise InputError("Choose a model or a rule file, not both.")
    if name == "checkthat":
        from claimeval.models.checkthat import CheckThat

        return CheckThat()
    if name in BASELINES + BASELINES_ON_PAGES:
        from claimeval.models.baselines import baseline

        return baseline(name)
    if name not in (None, *RULE_MODELS):
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    from claimeval.models.rule_files import load_rules, shipped_rules

    if rules is None:
        return model_of_rules(shipped_rules(name or "default"), solver)
    return model_of_rules(load_rules(rules) if isinstance(rules, str | Path) else rules, solver)


def model_of_rules(program: "Program", solver: str | None = None) -> "Model":
    if program.signals:
        from claimeval.models.default import DefaultModel

        return DefaultModel(program, solver)
    from claimeval.models.rule_model import RuleModel

    return RuleModel(program, solver)


def program_of(model: "Model") -> "Program | None":
    """The rules of a model that has any."""
    return getattr(model, "program", None)


def needs_stance(model: "Model") -> bool:
    return bool(getattr(model, "needs_stance", True))


def reads_passages(model: "Model") -> bool:
    """Whether it learns from the words of passages itself, and so leans little on their stances."""
    program = program_of(model)
    return bool(program and program.signals)

"""Which model an evaluation runs: the one asked for, or the one that the category remembers."""

from dataclasses import dataclass, replace
from pathlib import Path

from claimeval import progress
from claimeval.corpus import Scores
from claimeval.errors import InputError, RuleError
from claimeval.models.catalog import MODELS, load_model, model_of_rules
from claimeval.models.model import Model
from claimeval.models.rule_files import packed, unpacked
from claimeval.rules import Program
from claimeval.rules.predicates import Property
from claimeval.store.snapshot import Snapshot
from claimeval.validation.learning import Weights

REMEMBERED_RULES, REMEMBERED_WEIGHTS = "rules", "weights"
_OUR_PROPERTIES = {"category", "stance", "predicted_stance", "strength", "trust", "rating", "rank", "group"}


@dataclass(frozen=True)
class Choice:
    """A model to run, with what the category should remember about it."""

    name: str
    """A model's name, or else that of the user's rule file."""
    model: Model
    given: Program | None = None
    """The rules with their written weights. It is set only if weights are to be learned."""
    weights: Weights | None = None
    """The learned weights, once the model has them."""

    @property
    def program(self) -> Program | None:
        return self.model.rules

    @property
    def users_rules(self) -> Program | None:
        """The user's own rule file, or None for a shipped model."""
        return None if self.name in MODELS else self.given or self.program

    def weighted(self, weights: Weights, solver: str | None) -> "Choice":
        assert self.given is not None
        model = model_of_rules(self.given.with_weights(weights.values), solver)
        return replace(self, model=model, weights=weights)

    def to_remember(self, snapshot: Snapshot) -> dict[str, bytes]:
        """The rules and weights to store with the run. Empty weights clear those of an earlier run."""
        remembered = {REMEMBERED_RULES: packed(self.users_rules)} if self.users_rules else {}
        if self.weights or snapshot.fitted(REMEMBERED_WEIGHTS):
            remembered[REMEMBERED_WEIGHTS] = self.weights.to_bytes() if self.weights else b""
        return remembered

    def protect_properties(self, snapshot: Snapshot) -> None:
        """Refuse to store an inferred predicate over the user's own data."""
        if self.program is None:
            return
        for predicate in self.program.predicates.values():
            if not (predicate.stored and isinstance(predicate.origin, Property)):
                continue
            kind, name = predicate.signatures[0][0], predicate.origin.name
            if _holds_data(snapshot, kind, name):
                raise RuleError(
                    f"{predicate.place}: {kind}.{name} holds data already. "
                    f"Store {predicate.name} under another name."
                )

    def report_idle_rules(self, scores: Scores) -> None:
        """Tell the user which of their rules matched nothing, and if none uses the labels."""
        program = self.users_rules
        if program is None:
            return
        for rule, count in zip(program.rules, scores.details.get("groundings", ()), strict=False):
            if count == 0 and rule.place.file == program.file:
                progress.note(f"This rule grounds nothing here. {rule}")
        if not program.label_rules:
            progress.note(
                "No rule uses PosClaim or NegClaim, so labels decide only their own claims' verdicts."
            )


def choose_model(
    snapshot: Snapshot,
    model: str | None,
    rules: str | Path | Program | None,
    solver: str | None,
    learn: bool | None = None,
) -> Choice:
    """The given model or rules, or else the category's last choice.

    With `learn` left as None, learned weights are used only for a last choice that had them.
    """
    choice = _as_given(snapshot, model, rules, solver)
    stored = snapshot.fitted(REMEMBERED_WEIGHTS)
    if learn is None:
        learn = bool(stored) and model is None and rules is None
    if not learn:
        return choice
    if choice.program is None:
        raise InputError(f"{choice.name} has no rules, so it has no weights to learn.")
    learning = replace(choice, given=choice.program)
    if stored and (weights := Weights.from_bytes(stored)).belong_to(choice.program):
        return learning.weighted(weights, solver)
    return learning


def _as_given(
    snapshot: Snapshot, model: str | None, rules: str | Path | Program | None, solver: str | None
) -> Choice:
    if model is None and rules is None:
        model = snapshot.state.get("model", "default")
        if model not in MODELS and (remembered := snapshot.fitted(REMEMBERED_RULES)):
            progress.note(f"Using the stored copy of {model}. If you have edited it, give the file again.")
            model, rules = None, unpacked(remembered)
    loaded = load_model(model, rules, solver)
    if model is not None:
        return Choice(model, loaded)
    program = loaded.rules
    assert program is not None
    return Choice(f"{program.file}.psl" if program.file in MODELS else program.file, loaded)


def _holds_data(snapshot: Snapshot, kind: str, name: str) -> bool:
    """Whether a property is imported data, as against empty or an earlier run's result."""
    if name in _OUR_PROPERTIES:
        return True
    if f"{kind}.{name}" in snapshot.state.get("computed", ()):
        return False
    return any(value is not None for value in snapshot.column(kind, name))

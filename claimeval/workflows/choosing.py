"""Which model an evaluation runs: the one asked for, or the one that the category remembers."""

from dataclasses import dataclass, replace
from pathlib import Path

from claimeval import progress
from claimeval.corpus import Model, Scores
from claimeval.errors import InputError, RuleError
from claimeval.graph.snapshot import Snapshot
from claimeval.models.catalog import MODELS, load_model
from claimeval.models.learned import Weights
from claimeval.models.rule_files import packed, unpacked
from claimeval.rules import Program
from claimeval.rules.predicates import Property

REMEMBERED_RULES, REMEMBERED_WEIGHTS = "rules", "weights"
_OUR_PROPERTIES = {"category", "stance", "predicted_stance", "strength", "trust", "rating", "rank", "group"}


@dataclass(frozen=True)
class Choice:
    name: str
    """A model's name, or else that of the user's rule file."""
    model: Model
    given: Program | None = None
    """Where weights are to be learned, the rules as they were given."""
    weights: Weights | None = None
    """Those that were learned, and that the model now has."""

    @property
    def program(self) -> Program | None:
        return getattr(self.model, "program", None)

    @property
    def users_rules(self) -> Program | None:
        return None if self.name in MODELS else self.given or self.program

    def weighted(self, weights: Weights, solver: str | None) -> "Choice":
        assert self.given is not None
        model = load_model(None, self.given.with_weights(weights.values), solver)
        return replace(self, model=model, weights=weights)

    def to_remember(self, snapshot: Snapshot) -> dict[str, bytes]:
        remembered = {REMEMBERED_RULES: packed(self.users_rules)} if self.users_rules else {}
        if self.weights or snapshot.fitted(REMEMBERED_WEIGHTS):
            remembered[REMEMBERED_WEIGHTS] = self.weights.to_bytes() if self.weights else b""
        return remembered

    def protect_properties(self, snapshot: Snapshot) -> None:
        """Refuse to store an inferred predicate over the user's own data."""
        for predicate in self.program.predicates.values() if self.program else ():
            if predicate.stored and isinstance(predicate.origin, Property):
                kind, name = predicate.signatures[0][0], predicate.origin.name
                ours = f"{kind}.{name}" in snapshot.state.get("computed", ())
                if name in _OUR_PROPERTIES or (
                    not ours and any(v is not None for v in snapshot.column(kind, name))
                ):
                    raise RuleError(
                        f"{predicate.place}: {kind}.{name} holds data already. "
                        f"Store {predicate.name} under another name."
                    )

    def report_idle_rules(self, scores: Scores) -> None:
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
    """Unless `learn` says otherwise, only a remembered model has the weights that were learned for it."""
    choice, stored = _as_given(snapshot, model, rules, solver), snapshot.fitted(REMEMBERED_WEIGHTS)
    if learn is None:
        learn = bool(stored) and model is None and rules is None
    if not learn:
        return choice
    if choice.program is None:
        raise InputError(f"{choice.name} has no rules, so it has no weights to learn.")
    given, weights = choice.program, Weights.from_bytes(stored) if stored else None
    choice = replace(choice, given=given)
    return choice.weighted(weights, solver) if weights and weights.belong_to(given) else choice


def _as_given(
    snapshot: Snapshot, model: str | None, rules: str | Path | Program | None, solver: str | None
) -> Choice:
    if model is None and rules is None:
        model = snapshot.state.get("model", "default")
        if model not in MODELS and (remembered := snapshot.fitted(REMEMBERED_RULES)):
            progress.note(f"Using the stored copy of {model}. If you have edited it, give --rules again.")
            model, rules = None, unpacked(remembered)
    loaded = load_model(model, rules, solver)
    if model is not None:
        return Choice(model, loaded)
    file = loaded.program.file  # type: ignore[attr-defined]
    return Choice(f"{file}.psl" if file in MODELS else file, loaded)

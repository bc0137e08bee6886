"""A whole rule file, with what it includes, checked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from claimeval.errors import LimitError, RuleError
from claimeval.rules.checks import check, check_atom
from claimeval.rules.parser import Directive, Statement, read_statements
from claimeval.rules.predicates import BUILT_IN, LABELS, Predicate, Signal
from claimeval.rules.syntax import Logical, Rule

MAX_RULES = 500
_PACKAGE = Path(__file__).parent.parent

Table = Sequence[Sequence[str | float]]
"""A column for each term, then one of values."""


@dataclass(frozen=True)
class Program:
    file: str
    text: str
    rules: tuple[Rule, ...]
    predicates: Mapping[str, Predicate]
    """By name in lower case, the built-in ones included."""
    settled: frozenset[str]
    """Predicates that are solved first, from the rules that mention no other inferred predicate."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    """What their files hold, for the predicates that come from one."""

    @property
    def signals(self) -> list[str]:
        return [p.name for p in self.predicates.values() if isinstance(p.origin, Signal)]

    @property
    def label_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if not rule.uses.isdisjoint(LABELS)]

    @property
    def only_holds_labels(self) -> bool:
        """Whether labels act, and only on their own claims, as in `PosClaim(C) -> Correct(C) .`"""
        return bool(self.label_rules) and all(
            rule.weight is None
            and isinstance(rule.formula, Logical)
            and len({atom.terms for atom in rule.atoms}) == 1
            and rule.uses - set(LABELS) == {"correct"}
            for rule in self.label_rules
        )

    @property
    def stages(self) -> list[tuple[list[int], frozenset[str]]]:
        """The positions of the rules that settle, and then of the rest, each with the predicates it holds."""
        later = {key for key, predicate in self.predicates.items() if predicate.inferred} - self.settled
        first = [at for at, rule in enumerate(self.rules) if rule.uses.isdisjoint(later)]
        return [
            (first, frozenset()),
            ([at for at in range(len(self.rules)) if at not in first], self.settled),
        ]

    def predicates_holding(self, held: Iterable[str]) -> Mapping[str, Predicate]:
        """The predicates as a stage sees them, in which the `held` ones are observed."""
        return {**self.predicates, **{key: replace(self.predicates[key], inferred=False) for key in held}}

    def with_weights(self, weights: Sequence[float | None]) -> "Program":
        """The program with a new weight for each rule, and a text to match. Hard rules stay hard."""
        rules = tuple(
            rule if rule.weight is None or weight is None else replace(rule, weight=float(weight))
            for rule, weight in zip(self.rules, weights, strict=True)
        )
        lines = [predicate.text for predicate in self.predicates.values() if predicate.text]
        if self.settled:
            lines.append("settle " + ", ".join(self.predicates[key].name for key in sorted(self.settled)))
        lines += [f"\n// {rule.comment}\n{rule.text}" if rule.comment else rule.text for rule in rules]
        return replace(self, rules=rules, text="\n".join(lines).lstrip() + "\n")


def shipped_files() -> dict[str, Path]:
    """The rule files that come with ClaimEval: the models', then the examples."""
    folders = (_PACKAGE / "models", _PACKAGE / "examples" / "rules")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.psl"))}


def parse(text: str, file: str = "rules") -> Program:
    """Raises `RuleError`, with the line, the column and a hint."""
    statements = list(_expanded(text, file, set()))
    predicates = dict(BUILT_IN)
    for predicate in (s for s in statements if isinstance(s, Predicate)):
        if predicates.setdefault(predicate.key, predicate) is not predicate:
            raise RuleError(f"{predicate.place}: {predicate.name} is already a predicate.")
    settled = [s for s in statements if isinstance(s, Directive)]
    for directive in settled:
        if not getattr(predicates.get(directive.name.lower()), "inferred", False):
            raise directive.place.error(f"only inferred predicates settle, and {directive.name} is not one.")
    rules = tuple(s for s in statements if isinstance(s, Rule))
    if not rules:
        raise RuleError(f"{file} has no rules.")
    if len(rules) > MAX_RULES:
        raise LimitError(f"{file} has {len(rules):,} rules; a rule file may have {MAX_RULES}.")
    for atom in (atom for rule in rules for atom in rule.atoms):
        check_atom(atom, predicates)
    named = {directive.name.lower() for directive in settled}
    program = Program(file, text, rules, predicates, _settling(named, rules, predicates))
    for positions, held in program.stages:
        seen = program.predicates_holding(held)
        for position in positions:
            check(rules[position], seen)
    return program


def _settling(named: set[str], rules: Sequence[Rule], predicates: Mapping[str, Predicate]) -> frozenset[str]:
    """A layer that rules add to settled predicates settles too, unless a rule ties it to `Correct`."""
    if not named:
        return frozenset()
    others = {key for key, predicate in predicates.items() if predicate.inferred} - named
    ties = [others & rule.uses for rule in rules]
    later = {"correct"}
    while reached := {key for tie in ties if tie & later for key in tie} - later:
        later |= reached
    return frozenset(named | (others - later))


def _expanded(text: str, file: str, included: set[str]) -> Iterator[Statement]:
    for statement in read_statements(text, file):
        if not isinstance(statement, Directive) or statement.keyword != "include":
            yield statement
        elif statement.name not in included:
            included.add(statement.name)
            path = _PACKAGE / "models" / f"{statement.name}.psl"
            if not path.exists():
                models = ", ".join(sorted(f"`{model.stem}`" for model in path.parent.glob("*.psl")))
                raise statement.place.error(f"`include` takes one of {models}, not `{statement.name}`.")
            yield from _expanded(path.read_text(encoding="utf-8"), path.name, included)

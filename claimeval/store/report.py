"""What an import or a removal did."""

from dataclasses import dataclass, field
from typing import Any

from claimeval.files.columns import FileReport

LISTED = 100


@dataclass
class Tally:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0


@dataclass(frozen=True)
class Difference:
    kind: str
    id: str
    field: str
    stored: Any
    given: Any


@dataclass
class Report:
    claims: Tally = field(default_factory=Tally)
    evidence: Tally = field(default_factory=Tally)
    pages: Tally = field(default_factory=Tally)
    domains: Tally = field(default_factory=Tally)
    ratings: Tally = field(default_factory=Tally)
    ranks: Tally = field(default_factory=Tally)
    changes: list[Difference] = field(default_factory=list)
    """The first values that were replaced, and the first rows that were removed."""
    conflicts: list[Difference] = field(default_factory=list)
    """Every value that the user set, and row that they dropped, which stayed so although the file differs."""
    unresolved: int = 0
    """New pages whose link hides who speaks."""
    kept_sources: list[str] = field(default_factory=list)
    """Sources that lost their last page, and stay because the user trusts, distrusts or ignores them."""
    files: list[FileReport] = field(default_factory=list)
    no_effect: list[Difference] = field(default_factory=list)
    """The first cells that differ from what is stored, but change nothing: empty ones, and verdicts."""
    returned: list[str] = field(default_factory=list)
    """The ids of dropped claims and passages that came back."""
    action: str | None = None
    """The id with which `undo` brings back all that was replaced or removed."""

    def list_changes(self, kind: str, stored: dict[str, Any], changes: dict[str, Any]) -> None:
        for name in list(changes)[: LISTED - len(self.changes)]:
            self.changes.append(Difference(kind, stored["id"], name, stored.get(name), changes[name]))

    def list_no_effect(self, kind: str, stored: dict[str, Any], name: str, given: Any) -> None:
        if len(self.no_effect) < LISTED:
            self.no_effect.append(Difference(kind, stored["id"], name, stored.get(name), given))

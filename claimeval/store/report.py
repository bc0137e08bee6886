"""What an import or a removal did."""

from dataclasses import dataclass, field
from typing import Any

LISTED_CHANGES = 100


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
    """The first values that were replaced."""
    conflicts: list[Difference] = field(default_factory=list)
    """Every value that the user set since the last import, and that was kept although the file differs."""
    unresolved: int = 0
    """New pages whose archive or short link hides the original site."""
    kept_sources: list[str] = field(default_factory=list)
    """Sources that lost their last page, and stay because the user trusts, distrusts or ignores them."""

    def list_changes(self, kind: str, stored: dict[str, Any], changes: dict[str, Any]) -> None:
        for name in list(changes)[: LISTED_CHANGES - len(self.changes)]:
            self.changes.append(Difference(kind, stored["id"], name, stored.get(name), changes[name]))

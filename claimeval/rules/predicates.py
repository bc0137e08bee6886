"""What each predicate ranges over, and where its atoms come from."""

from dataclasses import dataclass

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, KEY_OF_KIND, WEBPAGE
from claimeval.rules.pattern import Pattern
from claimeval.rules.syntax import Place

VALUE = "value"
"""The kind of every term that is not one of our nodes: an author, a group, a word."""

LABELS = {"posclaim": 1.0, "halfclaim": 0.5, "negclaim": 0.0}
"""The predicates that read labels, by key, and the label that makes each true."""

SIDES = {"supportsclaim": 1, "doesnotsupportclaim": -1, "mentionsclaim": 0}
"""The predicates that read stances, by key, and the side that each lists."""

Kinds = tuple[str, ...]


@dataclass(frozen=True)
class Property:
    name: str


@dataclass(frozen=True)
class Relationship:
    type: str
    labels: tuple[str, ...]


@dataclass(frozen=True)
class File:
    path: str
    labels: tuple[str, ...]
    """The kinds as the declaration spells them, which name the file's columns."""


@dataclass(frozen=True)
class Signal:
    """Computed by the model."""


@dataclass(frozen=True)
class BuiltIn:
    """Read off the corpus."""


Origin = Property | Relationship | Pattern | File | Signal | BuiltIn


@dataclass(frozen=True)
class Predicate:
    name: str
    signatures: tuple[Kinds, ...]
    """The kinds of its terms. Only built-in predicates have a choice."""
    origin: Origin | None = None
    inferred: bool = False
    stored: bool = False
    low: float = 0.0
    high: float = 1.0
    text: str = ""
    place: Place | None = None

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def dense(self) -> bool:
        """Whether it is inferred for every node of a kind, rather than for listed or mentioned atoms."""
        unary = all(len(kinds) == 1 and kinds[0] != VALUE for kinds in self.signatures)
        return self.inferred and unary and isinstance(self.origin, Property | None)


def kind_named(name: str) -> str:
    return name.capitalize() if name.capitalize() in KEY_OF_KIND else VALUE


BUILT_IN = {
    predicate.key: predicate
    for predicate in [
        *(Predicate(kind, ((kind,),), BuiltIn()) for kind in KEY_OF_KIND),
        Predicate("HasWebpage", ((DOMAIN, WEBPAGE),), BuiltIn()),
        Predicate("ContainsEvidence", ((WEBPAGE, EVIDENCE),), BuiltIn()),
        Predicate("SupportsClaim", ((EVIDENCE, CLAIM),), BuiltIn()),
        Predicate("DoesNotSupportClaim", ((EVIDENCE, CLAIM),), BuiltIn()),
        Predicate("MentionsClaim", ((EVIDENCE, CLAIM),), BuiltIn()),
        Predicate("PosClaim", ((CLAIM,),), BuiltIn()),
        Predicate("NegClaim", ((CLAIM,),), BuiltIn()),
        Predicate("HalfClaim", ((CLAIM,),), BuiltIn()),
        Predicate("Suffix", ((DOMAIN, VALUE),), BuiltIn()),
        Predicate("Rated", ((DOMAIN,), (WEBPAGE,)), BuiltIn()),
        Predicate("Rating", ((DOMAIN,), (WEBPAGE,)), Property("rating")),
        Predicate("InGroup", ((CLAIM, VALUE),), Property("group")),
        Predicate("Correct", ((CLAIM,),), inferred=True),
        Predicate("Credible", ((DOMAIN,), (WEBPAGE,), (EVIDENCE,)), inferred=True),
    ]
}

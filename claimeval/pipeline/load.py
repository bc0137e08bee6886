"""The input of one import: read, checked against the category, and written."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from claimeval import progress
from claimeval.corpus import CLAIM, EVIDENCE
from claimeval.errors import InputError
from claimeval.files import layouts
from claimeval.files.listings import Listing, read_ranks, read_ratings
from claimeval.files.problems import shown
from claimeval.files.records import Record, RecordReader
from claimeval.files.spool import Spool
from claimeval.files.staging import stage_claims, stage_evidence
from claimeval.files.table import Table
from claimeval.store.claim_writes import import_claims
from claimeval.store.evidence_writes import import_evidence
from claimeval.store.listings import Listings
from claimeval.store.removal import evidence_of, remove_claims, remove_evidence
from claimeval.store.report import Report
from claimeval.store.writer import Writer

ATOMIC_ROWS = 5_000


@dataclass
class Load:
    tables: dict[str, Table]
    """By kind: claims, evidence, ratings, ranks."""
    claims: Spool
    evidence: Spool
    replace: bool
    listings: dict[str, Listing] = field(default_factory=dict)
    cited: set[str] = field(default_factory=set)
    """The claims that the evidence is about."""

    def read(self, computed: Collection[str], dates: str | None) -> None:
        """`computed` has the properties that the category's model writes, as Kind.name."""

        def reader(kind: str, layout: layouts.Layout) -> RecordReader:
            names = layouts.computed_names(computed, kind)
            return RecordReader(self.tables[layout.kind], layout, names, dates)

        derived = stage_claims(reader(CLAIM, layouts.CLAIMS), self.claims) if "claims" in self.tables else {}
        if "evidence" in self.tables:
            self.cited = stage_evidence(reader(EVIDENCE, layouts.EVIDENCE), self.evidence, derived)
        for kind, read in (("ratings", read_ratings), ("ranks", read_ranks)):
            if kind in self.tables:
                self.listings[kind] = read(self.tables[kind])
        contents = {"claims": self.claims, "evidence": self.evidence, **self.listings}
        for kind, table in self.tables.items():
            if self.replace and not contents[kind]:
                raise InputError(f"{table.name} has no rows, so replacing with it would remove all {kind}.")

    def check_claims(self, writer: Writer) -> None:
        """Each new claim needs a text, and each passage a claim."""
        if "claims" in self.tables:
            textless = {
                record["id"]: number for number, record in self.claims.numbered() if "text" not in record
            }
            problems = self.tables["claims"].problems()
            for claim in writer.absent(CLAIM, list(textless)):
                problems.add("text is empty or missing, and the claim is new", textless[claim])
            problems.check()
        unknown = self.claims.lacks(list(self.cited))
        if not self._replaces("claims"):
            unknown = writer.absent(CLAIM, unknown)
        if unknown:
            self._refuse_evidence_for(set(unknown))

    def write(self, writer: Writer) -> Report:
        report = Report()
        for records in _advancing("Importing claims", self.claims):
            import_claims(writer, records, report)
        for kind, listing in self.listings.items():
            Listings(writer, kind.removesuffix("s")).update(listing, self.replace, getattr(report, kind))
        if self.evidence:
            import_evidence(writer, _advancing("Importing evidence", self.evidence), report)
        if self._replaces("evidence"):
            for ids in writer.keys(EVIDENCE):
                remove_evidence(writer, self.evidence.lacks(ids), report)
        if self._replaces("claims"):
            for ids in writer.keys(CLAIM):
                gone = self.claims.lacks(ids)
                if not self._replaces("evidence"):
                    remove_evidence(writer, evidence_of(writer, gone), report)
                remove_claims(writer, gone, report, by="import")
        return report

    def is_small(self) -> bool:
        """Whether one transaction can take it, whatever the category holds."""
        return len(self.claims) + len(self.evidence) <= ATOMIC_ROWS and not (self.replace or self.listings)

    @property
    def names(self) -> list[str]:
        """The input as the command gives it, to tell later whether an import is this one again."""
        names = (f"--{kind} {Path(table.name).name}" for kind, table in self.tables.items())
        return [name.encode(errors="replace").decode() for name in names]  # a file's name may not be UTF-8

    def finishes(self, interrupted: list[str]) -> list[str]:
        """Those of an interrupted import's files that this one brings again, or replaces."""
        return [name for name in interrupted if name in self.names or self._replaces(name.split()[0][2:])]

    def _replaces(self, kind: str) -> bool:
        return self.replace and kind in self.tables

    def _refuse_evidence_for(self, unknown: set[str]) -> None:
        problems = self.tables["evidence"].problems()
        where = "the file that replaces the claims" if self._replaces("claims") else "the claims"
        for number, record in self.evidence.numbered():
            if (claim := record["claim_id"]) in unknown:
                hint = ". Ids are text: 7, 007 and 7.0 all differ" if claim.replace(".", "").isdigit() else ""
                problems.add(f"claim_id {shown(claim)} is not among {where}{hint}", number)
        problems.check()


def _advancing(task: str, spool: Spool) -> Iterator[list[Record]]:
    done = 0
    for records in spool.batches():
        progress.advance(task, done, len(spool))
        yield records
        done += len(records)
    progress.advance(task, done, done)

"""The input of one import: read, checked against the category, and written."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from claimeval import progress
from claimeval.corpus import CLAIM, EVIDENCE
from claimeval.errors import InputError, LimitError
from claimeval.files import layouts
from claimeval.files.columns import FileReport
from claimeval.files.identity import is_negation, is_rewording, replaces_words
from claimeval.files.listings import Listing, fraction_column, read_ranks, read_ratings
from claimeval.files.problems import Refusal, examples, shown
from claimeval.files.records import Record, RecordReader
from claimeval.files.spool import Spool
from claimeval.files.staging import stage_assertions, stage_claims, stage_evidence
from claimeval.files.table import HeaderError, Table
from claimeval.pipeline.receipts import Receipt
from claimeval.store.claim_writes import import_claims, label_of, read_new_texts
from claimeval.store.evidence_writes import checksum, import_evidence
from claimeval.store.history import REMOVED, Action, mark_undone, read_dropped
from claimeval.store.listings import Listings
from claimeval.store.removal import evidence_of, note_own_labels, remove_claims, remove_evidence
from claimeval.store.report import Difference, Report
from claimeval.store.store import Row
from claimeval.store.writer import BATCH, Writer

ATOMIC_ROWS = 5_000

Opener = Callable[[layouts.Layout], AbstractContextManager[Table]]


@dataclass(frozen=True)
class Options:
    """See `import_files`."""

    replace: bool = False
    dates: str | None = None
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By kind of file, the heading for each field."""
    scale: Mapping[str, str | None] = field(default_factory=dict)
    invert_ratings: bool = False
    reword: bool = False
    restore_dropped: bool = False
    by_hand: bool = False
    """Whether the history gets an entry for each new row."""


class Load:
    def __init__(self, claims: Spool, evidence: Spool, options: Options, summed: bool = False) -> None:
        """`summed` says that `receipt` will be called."""
        self._checksum = 0 if summed else None
        self.claims, self.evidence, self._options = claims, evidence, options
        self.listings: dict[str, Listing] = {}
        self.files: list[FileReport] = []
        self._readers: dict[str, RecordReader] = {}
        self._errors: dict[str, str] = {}
        """Why a file could not be read to its end, by kind."""
        self._derived: dict[str, str] = {}
        self._cited: set[str] = set()
        self._dropped: dict[tuple[str, str], Row] = {}
        """The history's entries for rows of the input that the user has dropped, by kind and id."""

    def read(self, openers: Mapping[str, Opener], computed: Collection[str]) -> None:
        """Takes the files by kind. `computed` has the properties that the model writes, as Kind.name."""
        for kind, opener in openers.items():
            layout = replace(layouts.KINDS[kind], chosen=self._options.columns.get(kind, {}))
            self.files.append(FileReport(kind, "", list(layout.columns)))
            try:
                with opener(layout) as table:
                    self._read(table, layout, computed)
            except LimitError:
                raise
            except InputError as error:
                self._errors[kind] = str(error)
                if isinstance(error, HeaderError):
                    self.files[-1].add(error.headings, layout.names(error.headings))
                    self.files[-1].sheets = error.sheets

    def _read(self, table: Table, layout: layouts.Layout, computed: Collection[str]) -> None:
        kind, options = layout.kind, self._options
        if kind == "ratings":
            layout = fraction_column(table, layout, "rating")
        names = layouts.computed_names(computed, CLAIM if kind == "claims" else EVIDENCE)
        reader = self._readers[kind] = RecordReader(table, layout, names, options.dates, options.scale)
        self.files[-1] = reader.report
        if kind == "claims":
            self._derived = stage_claims(reader, self.claims)
        elif kind == "evidence":
            self._cited = stage_evidence(reader, self.evidence, self._derived)
        elif kind == "assertions":
            stage_assertions(reader, self.claims, self.evidence)
        else:
            self.listings[kind] = (
                read_ranks(reader) if kind == "ranks" else read_ratings(reader, options.invert_ratings)
            )
        rows = {"claims": self.claims, **self.listings}.get(kind, self.evidence)
        if options.replace and not rows and not reader.problems:
            reader.problems.add(f"It has no rows, so replacing with it would remove all {kind}")

    def is_faulty(self) -> bool:
        return bool(self._errors) or any(reader.problems for reader in self._readers.values())

    def check(self, writer: Writer) -> None:
        """Check the rows against the category. Raises one error for all faults of all files."""
        self._find_dropped(writer)
        if "claims" in self._readers:
            self._check_claims(writer, self._readers["claims"])
        if "evidence" in self._readers and "claims" not in self._errors:
            self._check_cited(writer, self._readers["evidence"])
        self.refuse_faults()

    def refuse_faults(self) -> None:
        if self.is_faulty():
            refusals = [r.problems.refusal() for r in self._readers.values() if r.problems]
            raise Refusal("\n".join([*self._errors.values(), *refusals]), self.files)

    def _find_dropped(self, writer: Writer) -> None:
        """Finds the dropped rows that the input has, and the dropped claims that its evidence cites."""
        entries = read_dropped(writer)
        for kind, spool, name in ((CLAIM, self.claims, "key"), (EVIDENCE, self.evidence, "evidence")):
            dropped = {entry[name]: entry for entry in entries if entry["kind"] == kind}
            met = dropped.keys() - spool.lacks(list(dropped))
            if kind == CLAIM and not self._options.restore_dropped:
                met |= dropped.keys() & self._cited
            self._dropped |= {(kind, key): dropped[key] for key in writer.absent(kind, list(met))}
        for _, record in self.claims.numbered() if self._dropped else ():
            entry = self._dropped.get((CLAIM, record["id"]))
            if entry and not is_rewording(entry["old"], record.get("text") or entry["old"]):
                del self._dropped[CLAIM, record["id"]]  # a new claim has taken its id

    def _check_claims(self, writer: Writer, reader: RecordReader) -> None:
        """A new claim needs a text, and a stored one's label and stances must not pass to another claim."""
        rows = self.claims.numbered()
        while batch := {record["id"]: (number, record) for number, record in islice(rows, BATCH)}:
            textless = [
                key for key, (n, record) in batch.items() if "text" not in record and n not in reader.faulty
            ]
            for key in writer.absent(CLAIM, textless):
                if not self._stays_dropped(CLAIM, key):
                    reader.problems.add("text is empty or missing, and the claim is new", batch[key][0])
            texts = [[key, record["text"]] for key, (_, record) in batch.items() if "text" in record]
            for found in read_new_texts(writer, [] if self._options.reword else texts):
                number, record = batch[found["claim"]["id"]]
                if self._inherits(found["claim"], record):
                    reader.problems.add(
                        f"id {shown(record['id'])} belongs to {shown(found['claim']['text'])}, whose "
                        f"label or stances would pass to {shown(record['text'])}. Give the new claim its "
                        "own id, or say that it is a rewording (--reword)",
                        number,
                    )

    def _inherits(self, claim: Row, record: Record) -> bool:
        old, new = str(claim["text"]), record["text"]
        if "text" in claim.get("edited", ()):  # the user's correction stays, whatever the file says
            return False
        if self._replaces("evidence") and ("label" in record or not label_of(claim)):
            return False
        if is_negation(old, new) or not is_rewording(old, new):
            return True
        # A row that states the label vouches for it. Otherwise "rose" must not become "fell" under it.
        return bool(label_of(claim)) and "label" not in record and replaces_words(old, new)

    def _check_cited(self, writer: Writer, reader: RecordReader) -> None:
        """Each passage needs a claim."""
        lacking = [key for key in self.claims.lacks(list(self._cited)) if not self._stays_dropped(CLAIM, key)]
        unknown = set(lacking if self._replaces("claims") else writer.absent(CLAIM, lacking))
        where = "the file that replaces the claims" if self._replaces("claims") else "the claims"
        for number, record in self.evidence.numbered() if unknown else ():
            if (claim := record["claim_id"]) in unknown:
                hint = ". Ids are text: 7, 007 and 7.0 all differ" if claim.replace(".", "").isdigit() else ""
                reader.problems.add(f"claim_id {shown(claim)} is not among {where}{hint}", number)

    def write(self, writer: Writer) -> Report:
        report, action = Report(files=self.files), Action("import", adds_by_hand=self._options.by_hand)
        columns = {kind: reader.kept for kind, reader in self._readers.items()}
        for records in self._batches(CLAIM, self.claims, "Importing claims"):
            import_claims(writer, records, report, action, columns.get("claims", ()))
        for kind, listing in self.listings.items():
            tally = getattr(report, kind)
            Listings(writer, kind.removesuffix("s")).update(listing, self._options.replace, tally, action)
        if self.evidence:
            batches = self._batches(EVIDENCE, self.evidence, "Importing evidence")
            import_evidence(writer, batches, report, action, columns.get("evidence", ["stance"]))
        self._remove_others(writer, report, action)
        if self._options.restore_dropped:
            report.returned = sorted(key for _, key in self._dropped)
            mark_undone(writer, [entry["id"] for entry in self._dropped.values()])
        else:
            report.conflicts += [
                Difference(kind, key, REMOVED, None, entry["old"])
                for (kind, key), entry in sorted(self._dropped.items())
            ]
        report.action = action.id if action.count and not writer.dry else None
        return report

    def _remove_others(self, writer: Writer, report: Report, action: Action) -> None:
        removed: set[str] = set()
        for ids in writer.keys(CLAIM) if self._replaces("claims") else ():
            if gone := self.claims.lacks(ids):
                note_own_labels(writer, gone)
                remove_claims(writer, gone, report, action)
                # A dry run leaves their passages in place, and must not count them again.
                removed.update(evidence_of(writer, gone) if writer.dry else ())
        for ids in writer.keys(EVIDENCE) if self._replaces("evidence") else ():
            gone = [key for key in self.evidence.lacks(ids) if key not in removed]
            remove_evidence(writer, gone, report, action)

    def _batches(self, kind: str, spool: Spool, task: str) -> Iterator[list[Record]]:
        done = 0
        for records in spool.batches():
            progress.advance(task, done, len(spool))
            done += len(records)
            if kind == EVIDENCE and self._checksum is not None:
                self._checksum += checksum(records, self._readers["evidence"].kept)
            if self._dropped:
                records = [
                    record
                    for record in records
                    if not self._stays_dropped(kind, record["id"])
                    and not (kind == EVIDENCE and self._stays_dropped(CLAIM, record["claim_id"]))
                ]
            yield records
        progress.advance(task, done, done)

    def _stays_dropped(self, kind: str, key: str) -> bool:
        return (kind, key) in self._dropped and not self._options.restore_dropped

    def receipt(self, fingerprint: str) -> Receipt | None:
        """None if the evidence cites claims that the file of claims lacks, which --replace must refuse."""
        if self._checksum is None or ("claims" in self._readers and self.claims.lacks(list(self._cited))):
            return None
        reader = self._readers["evidence"]
        return Receipt(fingerprint, reader.report, sorted(reader.kept), len(self.evidence), self._checksum)

    def is_small(self) -> bool:
        """Whether one transaction can take it, whatever the category holds."""
        rows = len(self.claims) + len(self.evidence)
        return rows <= ATOMIC_ROWS and not (self._options.replace or self.listings)

    @property
    def names(self) -> list[str]:
        """The input as the command gives it, to tell later whether an import is this one again."""
        names = (f"--{file.kind} {Path(file.name).name}" for file in self.files)
        return [name.encode(errors="replace").decode() for name in names]  # a file's name may not be UTF-8

    def finishes(self, interrupted: list[str]) -> list[str]:
        """Those of an interrupted import's files that this one brings again, or replaces."""
        return [name for name in interrupted if name in self.names or self._replaces(name.split()[0][2:])]

    def _replaces(self, kind: str) -> bool:
        given = {*self._readers, *(("claims", "evidence") if "assertions" in self._readers else ())}
        return self._options.replace and kind in given


def note_surprises(report: Report) -> None:
    """Tell the user which cells had no effect, and which dropped rows stayed out or came back."""
    for name in dict.fromkeys(difference.field for difference in report.no_effect):
        ids = examples([difference.id for difference in report.no_effect if difference.field == name])
        if name == "verdict":
            progress.note(f"Verdicts are computed, so the file's had no effect on {ids}. Fill in a label.")
        else:
            remedy = "label the claim none" if name == "label" else "edit it on the page or in Python"
            progress.note(f"An empty {name} keeps the stored one, as for {ids}. To clear one, {remedy}.")
    if dropped := [difference.id for difference in report.conflicts if difference.field == REMOVED]:
        progress.note(
            f"What you dropped stays dropped: {examples(dropped)}. Undo the drop in the history, or import "
            "it again (--restore-dropped)."
        )
    if report.returned:
        progress.note(f"These were dropped earlier, and are back: {examples(report.returned)}.")

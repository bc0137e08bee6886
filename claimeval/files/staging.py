"""Reads claims and evidence into spools: ids are filled in, and rows that share one become one record."""

from collections import Counter
from collections.abc import Iterator, Mapping

from claimeval import progress
from claimeval.files.identity import claim_id, evidence_id, plain
from claimeval.files.problems import Problems, shown
from claimeval.files.records import Record, RecordReader
from claimeval.files.spool import Spool

NOTED_ROWS = 5


def stage_claims(reader: RecordReader, spool: Spool) -> dict[str, str]:
    """Gives the derived ids by text, since evidence may name a claim that has no id by its text."""
    derived: dict[str, str] = {}

    def records() -> Iterator[tuple[int, Record]]:
        for number, record in reader:
            if "id" not in record and "text" in record:
                record["id"] = derived[plain(record["text"])] = claim_id(record["text"])
            if "id" in record:
                yield number, record
            else:
                reader.problems.add("text is empty", number)

    _fill(spool, records(), reader.problems, strict=("text", "label", "group"))
    return derived


def stage_evidence(reader: RecordReader, spool: Spool, derived: Mapping[str, str]) -> set[str]:
    """Gives the ids of the claims that the evidence is about."""
    claims: set[str] = set()

    def records() -> Iterator[tuple[int, Record]]:
        for number, record in reader:
            if "claim_id" not in record or "url" not in record:
                reader.problems.add(f"{'url' if 'claim_id' in record else 'claim_id'} is empty", number)
                continue
            claim = record["claim_id"] = derived.get(record["claim_id"], record["claim_id"])
            claims.add(claim)
            if "id" not in record:
                record["id"] = evidence_id(claim, record["url"], record.get("text"), record.get("engine"))
            yield number, record

    _fill(spool, records(), reader.problems, strict=("claim_id", "url", "text"))
    return claims


def _fill(
    spool: Spool, records: Iterator[tuple[int, Record]], problems: Problems, strict: tuple[str, ...]
) -> None:
    merger = _Merger(problems, strict)
    spool.fill(records, merger)
    problems.check()
    for outcome, count in merger.counts.items():
        examples = "; ".join(problems.places(rows) for rows in merger.examples[outcome])
        progress.note(f"{problems.file}: in {count:,} case{'s' * (count > 1)}, {outcome} ({examples}).")


class _Merger:
    """Makes one record of repeated rows, by rules that do not depend on their order."""

    def __init__(self, problems: Problems, strict: tuple[str, ...]) -> None:
        self._problems, self._strict = problems, strict
        self.counts = Counter[str]()
        self.examples: dict[str, list[list[int]]] = {}

    def __call__(self, numbers: list[int], records: list[Record]) -> Record:
        merged = {}
        self._note("rows repeat one claim or passage, which is stored once", numbers)
        for name in sorted({name for record in records for name in record}):
            values = [record[name] for record in records if name in record]
            merged[name] = min(values) if name in ("rank", "strength") else min(values, key=repr)
            distinct = {plain(str(value)) for value in values}
            if len(distinct) == 1:
                continue
            if name in self._strict:
                cause = f"share the id {shown(records[0]['id'])} but differ in {name}"
                self._problems.add(f"{cause}. Make them agree, or give each its own id", *numbers)
            elif name == "stance":
                merged[name] = self._stance(distinct, numbers)
            else:
                self._note(f"repeated rows differ in {name}, and the lowest was kept", numbers)
        return merged

    def _stance(self, stances: set[str], numbers: list[int]) -> str:
        if {"supports", "refutes"} <= stances:
            self._note("rows give one passage opposite stances, so it is neutral", numbers)
            return "neutral"
        self._note("rows give one passage a side and neutral, so it takes the side", numbers)
        return (stances - {"neutral"}).pop()

    def _note(self, outcome: str, numbers: list[int]) -> None:
        self.counts[outcome] += 1
        if self.counts[outcome] <= NOTED_ROWS:
            self.examples.setdefault(outcome, []).append(sorted(numbers))

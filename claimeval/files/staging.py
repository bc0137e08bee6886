"""Reads claims, evidence and assertions into spools. It fills in missing ids and merges repeated rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache

from claimeval import progress
from claimeval.files.cells import MISSING
from claimeval.files.identity import claim_id, content_words, evidence_id, plain
from claimeval.files.problems import examples, shown
from claimeval.files.records import Record, RecordReader
from claimeval.files.scales import NO_LABEL
from claimeval.files.spool import Numbered, Spool

NOTED_ROWS = 5

_LINK_AFTER_TEXT = re.compile(r"(?!\w+://).*?://|\S*+ .*?://")
# Numbers whose marks can be read in one way only, which 1,250 and 1.250 cannot.
_DECIMAL_POINT = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d{3}){2,}|(?:,\d{3})+\.\d+|(?:[ ']\d{3})+(?:\.\d+)?)")
_DECIMAL_COMMA = re.compile(r"-?(?:[1-9]\d{0,2}(?:[. ']\d{3})+,\d+|(?:0|\d{4,}),\d+|\d+,(?!\d{3}$)\d+)")
_SLIGHT_MARKS = re.compile(r"\s|[.,](?=\d{3}\b)|\.$")


def stage_claims(reader: RecordReader, spool: Spool) -> dict[str, str]:
    """Spool the claims. Return the derived ids by text, since evidence names such a claim by its text."""
    derived: dict[str, str] = {}

    def records() -> Iterator[Numbered]:
        for number, record in reader:
            if "id" not in record:
                if reader.lacks(number, record, "text"):
                    continue
                record["id"] = derived[plain(record["text"])] = claim_id(record["text"])
            if reader.table.lenient and "ruling" in record:
                # An unknown rating must not leave an older label standing.
                record.setdefault("label", NO_LABEL)
            yield number, record

    _fill(spool, records(), reader, strict=("text", "label", "group"))
    if "group" in reader.seen and (topics := _topics(record for _, record in spool.numbered())):
        progress.note(
            f"{reader.table.name}: a group makes its claims rivals, so that at most one can be true. These "
            f"look like topics instead: {examples(topics)}. If they are, import the file again, taking "
            "no column for the group (--column claims.group=)."
        )
    return derived


def stage_evidence(reader: RecordReader, spool: Spool, derived: Mapping[str, str]) -> set[str]:
    """Spool the passages, and return the ids of their claims. `derived` comes from `stage_claims`."""
    claims: set[str] = set()
    unclear = []

    def records() -> Iterator[Numbered]:
        for number, record in reader:
            if "claim_id" not in record or "url" not in record:
                reader.lacks(number, record, "claim_id", "url")
                continue
            claim = record["claim_id"] = derived.get(record["claim_id"], record["claim_id"])
            claims.add(claim)
            if not _is_one_source(record["url"]):
                unclear.append(number)
            if "id" not in record:
                record["id"] = evidence_id(claim, record["url"], record.get("text"), record.get("engine"))
            yield number, record

    _fill(spool, records(), reader, strict=("claim_id", "url", "text"))
    if unclear:
        progress.note(
            f"{reader.table.name}: the url is neither one link nor a source's name in "
            f"{reader.problems.places(unclear)}, so the wrong source may get the credit. Give each link a "
            "row of its own, with no other text in its cell."
        )
    return claims


def stage_assertions(reader: RecordReader, claims: Spool, evidence: Spool) -> None:
    """Spool each value as a claim in its object's group, and each row as a passage that supports it."""
    values: dict[tuple[str, str], Numbered] = {}
    skipped, respelled = [], set()

    def passages() -> Iterator[Numbered]:
        for number, row in reader:
            if reader.lacks(number, row, "source", "object"):
                continue
            if (value := value_meaning(row.get("value", ""))) is None:
                skipped.append(number)
                continue
            pair = row["object"], value
            if pair not in values:
                values[pair] = number, _value_claim(*pair, row["value"])
            first, claim = values[pair]
            if row["value"] != claim["value"]:
                respelled.add(f"{row['value']} as {claim['value']}")
            if (label := row.get("label")) and claim.setdefault("label", label) != label:
                reader.problems.add(f"give {shown(claim['text'])} different labels", first, number)
            key = evidence_id(claim["id"], row["source"])
            yield number, {"id": key, "claim_id": claim["id"], "url": row["source"], "stance": "supports"}

    _fill(evidence, passages(), reader, strict=())
    _fill(claims, iter(values.values()), reader, strict=())
    _note_spellings(reader.table.name, sorted(respelled), _look_alikes(claim for _, claim in values.values()))
    if skipped:
        progress.note(f"{reader.table.name}: skipped for an empty value: {reader.problems.places(skipped)}.")


@lru_cache(maxsize=1024)
def _is_one_source(url: str) -> bool:
    """Return False for `n/a`, and for a link that follows a name or another link."""
    return url.lower() not in MISSING and not _LINK_AFTER_TEXT.match(url)


def _value_claim(thing: str, meaning: str, value: str) -> Record:
    """Return the claim that an object has a value."""
    key = claim_id(f"{len(thing)} {thing} {meaning}")
    return {"id": key, "text": f"{thing}: {value}", "group": thing, "object": thing, "value": value}


@lru_cache(maxsize=1 << 16)
def value_meaning(value: str) -> str | None:
    """Return the spelling that all equal values share, or None if the cell gives no value.

    1437, 1,437.0 and 1.437E+03 are equal, and so are Paris and PARIS. A code such as 007 stays text.
    """
    text = unicodedata.normalize("NFKC", value).casefold().strip()
    if text in ("", "-", "n/a", "nan", "null"):
        return None
    if _DECIMAL_POINT.fullmatch(text):
        text = re.sub("[, ']", "", text)
    elif _DECIMAL_COMMA.fullmatch(text):
        text = re.sub("[. ']", "", text).replace(",", ".")
    is_number = re.fullmatch(r"-?(?:0|[1-9]\d{0,13})(?:\.\d{1,13})?(?:e[+-]\d\d?)?", text)
    return str(Decimal(text).normalize()) if is_number else text


def _note_spellings(file: str, joined: list[str], apart: list[str]) -> None:
    if joined:
        progress.note(f"{file}: values that are spelled differently were read as one: {examples(joined)}.")
    if apart:
        progress.note(
            f"{file}: these count as different, but may be the same: {examples(apart)}. If they are, spell "
            "them alike."
        )


def _look_alikes(claims: Iterable[Record]) -> list[str]:
    """Find objects, or values of one object, that differ only in case, spaces or the marks in a number."""
    first: dict[tuple[str, ...], str] = {}
    pairs = set()
    for claim in claims:
        for scope, text in (((), claim["object"]), ((claim["object"],), claim["value"])):
            key = *scope, _SLIGHT_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold())
            if first.setdefault(key, text) != text:
                pairs.add(" and ".join(sorted([first[key], text])))
    return sorted(pairs)


def _topics(claims: Iterable[Record]) -> list[str]:
    """Return the groups that have two claims labelled true, or no word that all their claims share."""
    shared: dict[str, set[str]] = {}
    trues, topics = Counter[str](), set()
    for claim in claims:
        if (group := claim.get("group")) and "text" in claim:
            words = content_words(claim["text"])
            trues[group] += claim.get("label") == "true"
            if trues[group] > 1 or (words and shared.get(group) and not shared[group] & words):
                topics.add(group)
            shared[group] = shared.get(group, words) & words
    return sorted(topics)


def _fill(spool: Spool, records: Iterator[Numbered], reader: RecordReader, strict: tuple[str, ...]) -> None:
    """Fill a spool and note its repeated rows, which are a fault if they differ in a `strict` column."""
    merger = _Merger(reader, () if reader.table.lenient else strict)
    spool.fill(records, merger)
    for outcome, count in merger.counts.items():
        places = "; ".join(reader.problems.places(rows) for rows in merger.examples[outcome])
        progress.note(f"{reader.table.name}: in {count:,} case{'s' * (count > 1)}, {outcome} ({places}).")


class _Merger:
    """Makes one record of repeated rows, by rules that do not depend on their order."""

    def __init__(self, reader: RecordReader, strict: tuple[str, ...]) -> None:
        self._problems, self._strict = reader.problems, strict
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
            elif name == "stance" and "claim_id" in records[0]:
                merged[name] = self._stance(distinct, numbers)
            elif name == "label" and "claim_id" not in records[0]:
                merged[name] = NO_LABEL
                self._note("one review gives a claim different labels, so it has none", numbers)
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

"""Imports a single row, and tells which id it got."""

from claimeval.files.identity import claim_id, evidence_id
from claimeval.files.records import read_fields
from claimeval.pipeline.importing import import_rows
from claimeval.store.store import Row, Store


def add_claim(store: Store, category: str, claim: Row) -> str:
    known = read_fields({name: claim.get(name) for name in ("id", "text")})
    key = known["id"] or claim_id(known["text"] or "")
    import_rows(store, category, claims=[claim | {"id": key}])
    return key


def add_evidence(store: Store, category: str, passage: Row) -> str:
    known = read_fields({name: passage.get(name) for name in ("id", "claim_id", "url", "text", "engine")})
    key = known["id"] or evidence_id(known["claim_id"], known["url"], known["text"], known["engine"])
    import_rows(store, category, evidence=[passage | {"id": key}])
    return key

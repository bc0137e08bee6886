"""Lets a large file of evidence go unread if it was imported before, and its passages have not changed."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from hashlib import file_digest, sha256
from pathlib import Path

from claimeval.files.columns import FileReport
from claimeval.store.categories import read_fitted, write_fitted
from claimeval.store.evidence_writes import stored_checksum
from claimeval.store.locking import category_lock
from claimeval.store.schema import FORMAT_VERSION
from claimeval.store.store import Store
from claimeval.store.writer import Writer

LEAST_BYTES = 1 << 20
KEY = "last import"


@dataclass(frozen=True)
class Receipt:
    """How an import read its file of evidence, with a checksum of the passages that it stored."""

    fingerprint: str
    file: FileReport
    columns: list[str]
    count: int
    checksum: int

    def save(self, store: Store, category: str) -> None:
        data = json.dumps(asdict(self)).encode()
        store.transact(lambda transaction: write_fitted(transaction, category, KEY, data))


def fingerprint(paths: Iterable[str | Path], options: object) -> str | None:
    """A hash of the files' bytes and of the options for reading them. Small files and pipes have none."""
    files = list(map(Path, paths))
    if not all(map(Path.is_file, files)) or sum(file.stat().st_size for file in files) < LEAST_BYTES:
        return None
    digest = sha256(ascii((FORMAT_VERSION, options)).encode())
    for path in files:
        try:
            with path.open("rb") as file:
                digest.update(file_digest(file, sha256).digest())
        except OSError:  # the reader will say why
            return None
    return digest.hexdigest()


def valid_receipt(store: Store, category: str, wanted: str) -> Receipt | None:
    """The last import's receipt, if it has this fingerprint and the stored passages have not changed."""
    saved = json.loads(read_fitted(store, category, KEY) or "{}")
    if saved.get("fingerprint") != wanted:
        return None
    receipt = Receipt(**saved | {"file": FileReport(**saved["file"])})
    with category_lock(store, category):
        found = stored_checksum(Writer(store, category), receipt.columns, receipt.count)
    return receipt if found == receipt.checksum else None

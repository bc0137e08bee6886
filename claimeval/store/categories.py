"""Makes, reads and updates the `Category` node, and stores the models that were fitted to a category."""

from collections.abc import Mapping
from typing import Any

from claimeval.errors import InputError, NotFoundError, StateError
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store, Transaction


def missing_category(category: str) -> NotFoundError:
    return NotFoundError(f"There is no category {category!r}. `claimeval list` shows those that exist.")


def read_category(store: Store, category: str) -> Row:
    """Every property of the category."""
    rows = store.read(statement("category/read"), category=category)
    if not rows:
        raise missing_category(category)
    return dict(rows[0]["properties"])


def require_finished(category: Mapping[str, Any]) -> None:
    """Raise if an import or a drop is under way, or was interrupted. Takes the category's properties."""
    name = category["name"]
    if category.get("unfinished") == "drop":
        raise StateError(f"Category {name!r} is partly dropped. `claimeval drop {name}` finishes that.")
    if category.get("unfinished"):
        files = " ".join(category.get("unfinished_files", []))
        raise StateError(
            f"An import into category {name!r} is under way or was interrupted ({files}). "
            "The same command finishes it, and so does one that replaces those files' rows (--replace)."
        )


def check_new_category(store: Store, category: str) -> None:
    """Unless the category exists, refuse a name that would be mistaken for another's."""
    others = store.read(statement("category/namesakes"), category=category)
    if any(row["ours"] and row["name"] == category for row in others):
        return
    for row in others:
        if row["ours"]:
            raise InputError(
                f"There is a category {row['name']!r}, and {category!r} differs from it only in letter case. "
                "Use that name, or another."
            )
        if row["name"] == category:
            raise InputError(
                f"This database has a :Category node of your own named {category!r}. Use another name."
            )


def create_category(store: Store, category: str) -> None:
    """Make the category unless it exists."""
    check_new_category(store, category)
    store.write(statement("category/create"), category=category)


def remember(store: Store, category: str, **properties: Any) -> None:
    """Set properties of the category; None removes one."""
    store.write(statement("category/remember"), category=category, properties=properties)


def mark_changed(transaction: Transaction, category: str) -> None:
    """Make the scores stale. Run it last in its transaction, since all writers must lock this node last."""
    transaction.run(statement("category/changed"), category=category)


def read_fitted(store: Store, category: str, name: str) -> bytes | None:
    rows = store.read(statement("category/read_fitted"), category=category, name=name)
    return bytes(rows[0]["data"]) if rows else None


def write_fitted(transaction: Transaction, category: str, name: str, data: bytes) -> None:
    transaction.run(statement("category/write_fitted"), category=category, name=name, data=data)

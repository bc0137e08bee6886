"""The mark that keeps a partly written category from being taken for a whole one."""

from claimeval.errors import StateError
from claimeval.store.store import Row


def require_finished(category: Row) -> None:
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

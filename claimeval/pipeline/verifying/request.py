"""The typed request of `verify`. Its sources are texts or files' contents, and never paths."""

from base64 import b64decode
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from claimeval import progress
from claimeval.errors import InputError
from claimeval.pipeline.request_base import Flag
from claimeval.pipeline.requests import Judging, Name, Names

if TYPE_CHECKING:
    from claimeval.store.store import Row, Store

MAX_SOURCES = 200
MAX_TEXTS = 1_000
_CONTENT = ("text", "against", "texts")


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class File(_Part):
    name: Name = Field(description="Its ending tells the format.", examples=["report.pdf"])
    data: str = Field(pattern=r"^[A-Za-z0-9+/]*={0,2}$", description="The file's bytes, in Base64.")


class NamedText(_Part):
    text: str
    name: Name | None = None
    url: Name | None = Field(None, description="Where it came from. It is not fetched.")
    title: Name | None = None
    date: Name | None = None


Sources = Annotated[list[str | NamedText | File], Field(min_length=1, max_length=MAX_SOURCES)]


class BatchText(_Part):
    id: Name | StrictInt | None = None
    text: str
    against: Sources | None = None


class Verification(Judging):
    """Give one `text`, or a batch under `texts`. With no sources, the configured providers are searched."""

    kind = "verification"
    verb = "verify"
    kept = "Passages that were judged need not be judged again."
    piece_size = 5
    piece_task = "Verifying"

    text: str | File | None = Field(None, examples=["The Oxney Bridge opened in 1932."])
    against: Sources | None = None
    texts: list[BatchText] | None = Field(None, min_length=1, max_length=MAX_TEXTS)
    links: Annotated[bool | None, Flag(name="--links/--no-links")] = Field(
        None, description="Fetch the pages that the text cites. This is the default."
    )
    splitter: Annotated[Literal["rules", "llm"] | None, Flag("NAME")] = Field(
        None, description="What splits sentences into claims: rules (the default) or llm."
    )
    language: Annotated[Name | None, Flag("CODE")] = Field(
        None, description="Where the text is too short to tell."
    )
    search: Annotated[Names | None, Flag("PROVIDER")] = Field(
        None, description="What to search, given no sources."
    )
    exclude: Annotated[Names | None, Flag("SITE")] = Field(
        None, description="A site that a search leaves out."
    )
    before: Annotated[Name | None, Flag("DATE")] = Field(
        None, description="A search's pages are older than this."
    )

    def subject(self) -> str:
        if self.texts:
            return f"{len(self.texts):,} texts"
        return self.text.name if isinstance(self.text, File) else self.text or ""

    def validate_for(self, store: "Store", categories: Sequence[str]) -> None:
        from claimeval.pipeline.verify import check_length, check_options
        from claimeval.store.categories import check_new_category

        if (self.text is None) == (self.texts is None):
            raise InputError("Give either a text or a batch of texts.")
        search = self.model_dump(include={"search", "exclude", "before"})
        check_options(bool(self.against), next(iter(categories), None), self.stance, search)
        for category in categories:
            check_new_category(store, category)
        if isinstance(self.text, str):
            check_length([self.text])

    def validate_settings(self, store: "Store", categories: Sequence[str]) -> None:
        from claimeval.gathering.plan import Plan, Search
        from claimeval.reading.llm import Chat

        super().validate_settings(store, categories)
        if self.splitter == "llm":
            Chat()
        if not (self.against or (self.texts and all(one.against for one in self.texts))):
            Search.of(Plan(), **self.model_dump(include={"search", "exclude", "before", "language"}))

    def run(self, store: "Store", *categories: str, **local: Any) -> "Row":
        from claimeval.pipeline.verify import read_file, verify

        if self.texts:
            return self.run_piece(store, categories, list(range(len(self.texts))))
        text = read_file(_bytes(self.text), self.text.name) if isinstance(self.text, File) else self.text
        return dict(verify(text or "", _sources(self.against), **self._options(store, categories) | local))

    def split(self, store: "Store", categories: Sequence[str]) -> Sequence[int]:
        return range(len(self.texts or ()))

    def run_piece(self, store: "Store", categories: Sequence[str], items: list[Any]) -> "Row":
        from claimeval.pipeline.verifying.batch import verify_one

        results, options = [], self._options(store, categories)
        for row in items:
            one = (self.texts or [])[row]
            key = row + 1 if one.id is None else one.id
            results.append(verify_one(key, one.text, _sources(one.against or self.against), options))
            progress.advance(self.piece_task, len(results), len(items))
        return {"results": results}

    def join(self, store: "Store", categories: Sequence[str], results: list["Row"]) -> "Row":
        return {"results": [result for piece in results for result in piece["results"]]}

    def _options(self, store: "Store", categories: Sequence[str]) -> dict[str, Any]:
        options = self.model_dump(exclude=set(_CONTENT), exclude_none=True)
        return options | {"store": store, "category": next(iter(categories), None)}


def _sources(sources: Sequence[str | NamedText | File] | None) -> list[Any] | None:
    def given(source: str | NamedText | File) -> Any:
        if isinstance(source, File):
            return {"name": source.name, "data": _bytes(source)}
        return source if isinstance(source, str) else source.model_dump()

    return None if sources is None else list(map(given, sources))


def _bytes(file: File) -> bytes:
    try:
        return b64decode(file.data)
    except ValueError:
        raise InputError(f"The data of {file.name} is not Base64.") from None

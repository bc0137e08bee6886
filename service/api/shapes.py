"""What the schemas of all requests and replies build on."""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, Union
from urllib.parse import urlencode

from flask import request, url_for
from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, RootModel, TypeAdapter, create_model
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import core_schema

from claimeval.pipeline import paging
from claimeval.pipeline.paging import MAX_OFFSET, MAX_PAGE_SIZE, PAGE_SIZE
from claimeval.store.store import Row

T = TypeVar("T")

Omittable = Union[T, SkipJsonSchema[None]]  # noqa: UP007 (mypy reads `|` here as an expression)
"""A parameter that may be left out. A query string has no null."""
Fraction = Annotated[float, Field(ge=0, le=1)]


def one_of(choices: Iterable[str]) -> GetPydanticSchema:
    """Narrows an `Annotated[str, ...]` to choices that the library lists."""
    return GetPydanticSchema(lambda _type, _handler: core_schema.literal_schema(list(choices)))


class Body(BaseModel):
    """A misspelt field or a value of the wrong type is refused, never guessed at."""

    model_config = ConfigDict(extra="forbid", strict=True)

    def given(self) -> Row:
        return self.model_dump(exclude_unset=True)


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Reply(BaseModel):
    """Users' own columns and models' own properties come along."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, use_attribute_docstrings=True)


class Window(Query):
    limit: int = Field(PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)
    offset: int = Field(0, ge=0, le=MAX_OFFSET)


class Page(Reply):
    total: int = Field(description="How many items pass the filters.")
    limit: int
    offset: int
    next: str | None = Field(description="The path of the next page, if there is one.")


class ScoredPage(Page):
    stale: bool = Field(description="Whether the data has changed since these scores were computed.")


class Linked(paging.Page[T], Generic[T]):
    next: str | None


@cache
def reply(record: type, **more: Any) -> type[BaseModel]:
    """The schema of a reply that is one of the library's records. `more` gives other keys' types."""

    def describe(**options: Any) -> Row:
        parts = _list_of(record, Reply).model_json_schema(**options)["$defs"]
        schema = parts.pop(record.__name__)
        schema["properties"] |= {name: TypeAdapter(kind).json_schema() for name, kind in more.items()}
        # A dataclass is sent with all its fields, also those that have defaults.
        required = list(schema["properties"]) if is_dataclass(record) else [*schema["required"], *more]
        return schema | {"required": required, "$defs": parts}

    return _documented(record.__name__, describe)


@cache
def page_reply(record: type, page: type[Reply] = ScoredPage) -> type[BaseModel]:
    """The schema of a reply that has the fields of `page`, and such records as its `items`."""
    return _documented(
        f"{record.__name__}Page", lambda **options: _list_of(record, page).model_json_schema(**options)
    )


def _list_of(record: Any, page: type[Reply]) -> type[Reply]:
    return create_model(f"{record.__name__}Page", __base__=page, items=(list[record], ...))


def _documented(name: str, describe: Callable[..., Row]) -> type[BaseModel]:
    """A schema that lets a reply pass unchanged. `describe` is called only for the OpenAPI document."""

    class Unchecked(RootModel[Any]):
        @classmethod
        def model_json_schema(cls, *_: Any, **options: Any) -> Row:
            return describe(**options)

        def model_dump(self, **_: Any) -> Any:
            return self.root

    return create_model(name, __base__=Unchecked)


def linked(page: paging.Page[T]) -> Linked[T]:
    following = page["offset"] + page["limit"]
    return {**page, "next": this_path(offset=following) if following < page["total"] else None}


def this_path(**changed: Any) -> str:
    """The request's path and query, with some parameters changed."""
    path = url_for(str(request.endpoint), **request.view_args or {})
    return f"{path}?{urlencode(request.args.to_dict() | changed)}"

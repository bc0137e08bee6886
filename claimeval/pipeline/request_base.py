"""The base class of requests, and the annotations that make a field a command-line option or a choice.

A request holds only what anybody may ask for over HTTP. Paths, functions and settings are therefore never
fields: a local caller passes them to `run`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import CoreSchema, PydanticCustomError, core_schema, to_jsonable_python

import claimeval
from claimeval.errors import InputError

if TYPE_CHECKING:
    from claimeval.store.store import Store

Result = dict[str, Any]
"""What a verb returns, as `--json` prints it and a job's record keeps it."""


@dataclass(frozen=True)
class Flag:
    """Makes a field an option of the command. The field's description is the help."""

    metavar: str | None = None
    name: str | None = None
    """The option's name, if it is not the field's, as in `--claim` or `--snippets/--pages`."""
    choices: str | None = None
    """The library's table of names to list in the help, where the field also takes other spellings."""

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: Any) -> dict[str, Any]:
        return handler(schema) | ({"examples": list(resolve_name(self.choices))} if self.choices else {})


@dataclass(frozen=True)
class OneOf:
    """Narrows a string to the names in one of the library's tables, which is imported when it is needed."""

    noun: str
    table: str

    @property
    def choices(self) -> list[str]:
        return list(resolve_name(self.table))

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self._checked, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: Any) -> dict[str, Any]:
        return handler(schema) | {"enum": self.choices}

    def _checked(self, name: str) -> str:
        if name not in self.choices:
            message = f"There is no {self.noun} {name[:80]!r}. Choose from {', '.join(self.choices)}."
            raise PydanticCustomError("choice", "{message}", {"message": message})
        return name


class Request(BaseModel):
    """The options of one verb, such as `evaluate`, each named as in its public function.

    A command calls `run`. The service calls the two `validate` methods and records a job. A worker then calls
    `split`, `run_piece` for each piece and `join`; or just `run`, if there is nothing to split.
    """

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)

    kind: ClassVar[str]
    """The name of its job."""
    verb: ClassVar[str]
    """The public function that carries it out."""
    makes_category: ClassVar[bool] = False
    """Whether its category need not exist yet."""
    kept: ClassVar[str] = "Nothing was stored."
    """What stays of the work if it is cancelled or fails."""
    piece_size: ClassVar[int] = 1
    """How many of the items from `split` one worker takes at a time."""
    piece_task: ClassVar[str] = ""
    """What progress calls the work on the pieces."""

    @classmethod
    def of(cls, **options: Any) -> Self:
        """The request with the options that are not None. Raises `InputError`."""
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            place = "" if fault["type"] == "choice" else f"{fault['loc'][0]}: "
            raise InputError(f"{place}{fault['msg'].rstrip('.')}.") from None

    def options(self) -> dict[str, Any]:
        """The options that were given, as a job's record keeps them."""
        return self.model_dump(exclude_unset=True, exclude_none=True)

    def arguments(self) -> dict[str, Any]:
        """The options as the public function takes them. Rules are parsed here, and never read as a path."""
        options = self.options()
        if rules := options.get("rules"):
            from claimeval.pipeline.rules import supplied_rules

            options["rules"] = (
                supplied_rules(rules)
                if isinstance(rules, str)
                else [supplied_rules(text, f"rules-{n}.psl") for n, text in enumerate(rules, 1)]
            )
        return options

    def subject(self) -> str | None:
        """The text that lists show beside the job, such as the claim of a check."""
        return None

    def validate_for(self, store: "Store", categories: Sequence[str]) -> None:
        """Raise for any fault in the request that is quick to find, before a job is recorded."""
        from claimeval.store.categories import read_category, require_finished

        for category in () if self.makes_category else categories:
            require_finished(read_category(store, category))
        # Making the arguments also parses the rules.
        if {"model", "rules"} <= self.arguments().keys():
            raise InputError("Choose a model or rules, not both.")

    def validate_settings(self, store: "Store", categories: Sequence[str]) -> None:
        """Raise if this machine's settings cannot serve the request."""

    def run(self, store: "Store", *categories: str, **local: Any) -> Result:
        """Call the public function. `local` has further arguments for it, such as paths."""
        (category,) = categories
        result = getattr(claimeval, self.verb)(store, category=category, **self.arguments() | local)
        return result if isinstance(result, dict) else to_jsonable_python(result)

    def failure(self, result: Result) -> str | None:
        """Why the result counts as a failure, as when every search failed; None if it does not."""
        return None

    def split(self, store: "Store", categories: Sequence[str]) -> Sequence[Any]:
        """Items of work that workers may share, as JSON values. If there are none, `run` is used."""
        return []

    def run_piece(self, store: "Store", categories: Sequence[str], items: list[Any]) -> Result:
        """Do the work for some of the items. It may be killed at any moment, and run again."""
        raise NotImplementedError

    def join(self, store: "Store", categories: Sequence[str], results: list[Result]) -> Result:
        """Finish after the last piece, and return what `run` would. The results are in the items' order."""
        return self.run(store, *categories)

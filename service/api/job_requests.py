"""The options of each kind of job. They are those of the commands, less all that name a file."""

from typing import Annotated

from pydantic import Field

from claimeval.gathering.research import MAX_CLAIM_CHARACTERS
from claimeval.models.catalog import MODELS, RULE_MODELS
from claimeval.models.folds import FOLDS
from claimeval.pipeline.compare import MAX_FOLDS
from claimeval.pipeline.stance import METHODS
from claimeval.service.api.shapes import Body, one_of
from claimeval.solvers.solver import SOLVERS

MAX_NAMES = 100
MAX_RULE_FILES = 10

Rules = Annotated[str, Field(min_length=1, description="The text of a rule file, or a shipped one's name.")]
Name = Annotated[str, Field(max_length=2_000)]
Names = Name | Annotated[list[Name], Field(max_length=MAX_NAMES)]


class _Judging(Body):
    stance: Annotated[str, one_of(METHODS)] | None = None


class _Solving(_Judging):
    solver: Annotated[str, one_of(SOLVERS)] | None = None


class _Searching(Body):
    search: Names | None = Field(None, description="Providers that the service's settings allow.")
    query: Name | None = Field(None, description="What to search for, as in `{claim} healthy food`.")
    before: Name | None = Field(None, description="Leave out pages from this day on; `claim` for its own.")
    exclude: Names | None = Field(None, description="Sites to leave out, or `fact-checkers`.")
    language: Name | None = None
    snippets: bool | None = None
    translate: bool | None = None
    refresh: bool = False


class Evaluation(_Solving):
    """With neither `model` nor `rules`, the category's last choice is used."""

    model: Annotated[str, one_of(MODELS)] | None = None
    rules: Rules | None = None
    learn: bool | None = None
    dry_run: bool = False


class Gathering(_Searching):
    claim_ids: list[Name] | None = Field(None, max_length=10_000, fail_fast=True)


class Check(_Searching, _Judging):
    text: str = Field(min_length=1, max_length=MAX_CLAIM_CHARACTERS, examples=["Moonberries are healthy"])
    category: str = "checks"


class Comparison(_Solving):
    categories: list[Name] = Field(min_length=1, max_length=MAX_NAMES)
    models: list[Annotated[str, one_of(MODELS)]] = Field([], max_length=MAX_NAMES)
    rules: list[Rules] = Field([], max_length=MAX_RULE_FILES)
    learn: bool = False
    folds: int = Field(FOLDS, ge=2, le=MAX_FOLDS)
    curve: bool = False


class Learning(_Solving):
    model: Annotated[str, one_of(RULE_MODELS)] | None = None
    rules: Rules | None = None

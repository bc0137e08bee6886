"""One typed request for each verb. The command, the API, the page and the job all use its options.

To add a verb, subclass `Request` and list it in `REQUESTS`. The methods import what they need, so that one
command does not load the code of all the others.
"""

from base64 import b64decode
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt

import claimeval
from claimeval import progress
from claimeval.errors import InputError
from claimeval.pipeline.request_base import Flag, OneOf, Request, Result

if TYPE_CHECKING:
    from claimeval.pipeline.verifying.sources import Given
    from claimeval.store.store import Store

MAX_NAMES = 100
MAX_RULE_FILES = 10
MAX_CLAIM_IDS = 10_000
MAX_SOURCES = 200
MAX_TEXTS = 1_000

Name = Annotated[str, Field(max_length=2_000)]
Names = Name | Annotated[list[Name], Field(max_length=MAX_NAMES)]
Rules = Annotated[str, Field(min_length=1, description="The text of a rule file, or a shipped one's name.")]
ModelName = Annotated[str, OneOf("model", "claimeval.models.catalog:MODELS")]
RuleModelName = Annotated[str, OneOf("model with rules", "claimeval.models.catalog:RULE_MODELS")]
SolverName = Annotated[str, OneOf("solver", "claimeval.solvers.solver:SOLVERS")]
StanceMethod = Annotated[str, OneOf("stance method", "claimeval.pipeline.stance:METHODS")]


class Judging(Request):
    stance: Annotated[StanceMethod | None, Flag("NAME")] = Field(
        None, description="How passages with no stance are judged."
    )

    def validate_settings(self, store: "Store", categories: Sequence[str]) -> None:
        super().validate_settings(store, categories)
        if self.stance == "llm":
            from claimeval.reading.llm import Chat

            Chat()


class Solving(Judging):
    solver: Annotated[SolverName | None, Flag("NAME")] = Field(None, description="What finds the optimum.")


class SearchFilters(Request):
    search: Annotated[Names | None, Flag("PROVIDER", choices="claimeval.gathering.search:PROVIDERS")] = Field(
        None, description="A search provider."
    )
    before: Annotated[Name | None, Flag("DATE")] = Field(
        None, description="Leave out pages dated from this day on; `claim` for its own."
    )
    exclude: Annotated[Names | None, Flag("SITE")] = Field(
        None, description="A site to leave out, or `fact-checkers`."
    )
    language: Annotated[Name | None, Flag("CODE")] = Field(
        None, description="The claims' language, where they are too short to tell."
    )


class Searching(SearchFilters):
    query: Annotated[Name | None, Flag("TEMPLATE")] = Field(
        None, description="What to search for, as in '{claim} healthy food'."
    )
    snippets: Annotated[bool | None, Flag(name="--snippets/--pages")] = Field(
        None, description="Keep each engine's snippets and fetch no page."
    )
    translate: Annotated[bool | None, Flag(name="--translate/--no-translate")] = Field(
        None, description="Search in English, through LibreTranslate."
    )
    refresh: Annotated[bool, Flag()] = Field(
        False, description="Search again. Passages that you corrected are kept."
    )

    def validate_for(self, store: "Store", categories: Sequence[str]) -> None:
        from claimeval.gathering.plan import Plan

        super().validate_for(store, categories)
        Plan().changed(**self._plan_options())

    def validate_settings(self, store: "Store", categories: Sequence[str]) -> None:
        from claimeval.pipeline.gather import plan_search

        super().validate_settings(store, categories)
        plan_search(store, categories[0], **self._plan_options())

    def _plan_options(self) -> dict[str, Any]:
        return self.model_dump(include=Searching.model_fields.keys() - {"refresh"})


class Gathering(Searching):
    kind = "gathering"
    verb = "gather"
    kept = "The claims that were finished keep their passages, and are not searched for again."
    piece_size = 100
    piece_task = "Gathering"

    claim_ids: Annotated[list[Name] | None, Flag("ID", "--claim")] = Field(
        None, max_length=MAX_CLAIM_IDS, fail_fast=True, description="Only this claim."
    )

    def failure(self, result: Result) -> str | None:
        from claimeval.gathering.outcomes import ANSWERED

        if result["statuses"] and not any(status in ANSWERED for status in result["statuses"]):
            return f"Every search failed. {result['problems'][0]['detail']}"
        return None

    def split(self, store: "Store", categories: Sequence[str]) -> list[str]:
        """The claims that are due for a search."""
        from claimeval.pipeline.gather import begin_gathering

        return begin_gathering(store, categories[0], **self.options())[0]

    def run_piece(self, store: "Store", categories: Sequence[str], items: list[str]) -> Result:
        from claimeval.store.writer import Writer

        dropped = Writer(store, categories[0]).absent("Claim", items)
        # A whole category has remembered the options. Given again, they would stick to each claim.
        request = self if self.claim_ids else Gathering.of()
        return request.run(store, *categories, claim_ids=[key for key in items if key not in dropped])

    def join(self, store: "Store", categories: Sequence[str], results: list[Result]) -> Result:
        from claimeval.pipeline.gather import LISTED_PROBLEMS, end_gathering
        from claimeval.store.writer import Writer

        if self.claim_ids:
            claims = len(set(self.claim_ids))
        else:
            claims = sum(map(len, Writer(store, categories[0]).keys("Claim")))
            end_gathering(store, categories[0])
        total = dict(results[0])
        for name in ("statuses", "unread"):
            total[name] = dict(sum((Counter(result[name]) for result in results), Counter()))
        for name in ("added", "removed"):
            total[name] = sum(result[name] for result in results)
        total["problems"] = [one for result in results for one in result["problems"]][:LISTED_PROBLEMS]
        return total | {"skipped": max(0, claims - sum(total["statuses"].values()))}


class Check(Searching, Judging):
    kind = "check"
    verb = "check"
    makes_category = True
    kept = "If the claim was added, it stays in the category with the passages that were found for it."

    text: str = Field(examples=["Moonberries are healthy"])

    def subject(self) -> str:
        return self.text

    def validate_for(self, store: "Store", categories: Sequence[str]) -> None:
        from claimeval.pipeline.check import checked_claim
        from claimeval.pipeline.importing import check_category_name
        from claimeval.store.categories import check_new_category

        check_category_name(categories[0])
        check_new_category(store, categories[0])
        checked_claim(self.text)
        super().validate_for(store, categories)

    def failure(self, result: Result) -> str | None:
        from claimeval.gathering.outcomes import ANSWERED

        if result["verdict"] == "insufficient" and result["search_status"] not in ANSWERED:
            return f"The search did not finish. {result['search_detail']}"
        return None


class Evaluation(Solving):
    """With neither `model` nor `rules`, the category's last choice is used."""

    kind = "evaluation"
    verb = "evaluate"
    kept = "The stances that were judged and stored are not judged again."
    piece_size = 20
    piece_task = "Judging stance"

    model: Annotated[ModelName | None, Flag("NAME")] = Field(None, description="The category remembers it.")
    rules: Rules | None = None
    learn: Annotated[bool | None, Flag(name="--learn/--no-learn")] = Field(
        None, description="Fit the rules' weights to the labels. Remembered with the model."
    )
    dry_run: Annotated[bool, Flag()] = Field(
        False, description="List the verdicts that would change, and store nothing."
    )

    def split(self, store: "Store", categories: Sequence[str]) -> list[str]:
        """The claims whose passages wait to be judged, which is most of the work."""
        from claimeval.models.catalog import MODELS, load_model
        from claimeval.pipeline.stance import claims_to_judge
        from claimeval.store.categories import read_category

        model = None if self.rules else self.model or read_category(store, categories[0]).get("model")
        if self.dry_run or (model in MODELS and not self.stance and not load_model(model).needs_stance):
            return []
        return claims_to_judge(store, categories[0], self.stance)

    def run_piece(self, store: "Store", categories: Sequence[str], items: list[str]) -> Result:
        from claimeval.pipeline.stance import judge_claims

        judge_claims(store, categories[0], items, self.stance)
        return {}


class Comparison(Solving):
    kind = "comparison"
    verb = "compare"

    models: Annotated[list[ModelName], Flag("NAME", "--model")] = Field(
        [], max_length=MAX_NAMES, description="A model to compare."
    )
    rules: list[Rules] = Field([], max_length=MAX_RULE_FILES)
    learn: Annotated[bool, Flag()] = Field(
        False, description="Also try the rules with weights learned from the labels."
    )
    folds: Annotated[int | None, Flag("NUMBER")] = Field(
        None, description="How many parts the labels are cut into, from 2 to 20. The default is 5."
    )
    curve: bool = Field(False, description="Also measure accuracy against the evidence per claim.")

    def validate_for(self, store: "Store", categories: Sequence[str]) -> None:
        from claimeval.pipeline.compare import check_folds

        if self.folds is not None:
            check_folds(self.folds)
        super().validate_for(store, categories)

    def run(self, store: "Store", *categories: str, **local: Any) -> Result:
        return dict(claimeval.compare(store, categories, **self.arguments() | local))


class Learning(Solving):
    kind = "learning"
    verb = "learn"

    model: Annotated[RuleModelName | None, Flag("NAME")] = Field(
        None, description="Without it, the category's own model."
    )
    rules: Rules | None = None


class CheckThatAnalysis(Request):
    kind = "checkthat-analysis"
    verb = "analyse_checkthat"


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class File(_Part):
    name: Name = Field(description="Its ending tells the format.", examples=["report.pdf"])
    data: str = Field(pattern=r"^[A-Za-z0-9+/]*={0,2}$", description="The file's bytes, in Base64.")

    def content(self) -> bytes:
        try:
            return b64decode(self.data)
        except ValueError:
            raise InputError(f"The data of {self.name} is not Base64.") from None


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


class Verification(SearchFilters, Judging):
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

    def subject(self) -> str:
        if self.texts:
            return f"{len(self.texts):,} texts"
        return self.text.name if isinstance(self.text, File) else self.text or ""

    def validate_for(self, store: "Store", categories: Sequence[str]) -> None:
        from claimeval.pipeline.verify import check_length, check_options
        from claimeval.store.categories import check_new_category

        if (self.text is None) == (self.texts is None):
            raise InputError("Give either a text or a batch of texts.")
        check_options(bool(self.against), **self._options(categories))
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
            Search.of(Plan(), **self.model_dump(include=set(SearchFilters.model_fields)))

    def run(self, store: "Store", *categories: str, **local: Any) -> Result:
        """Verify the one `text`. A batch always has items to split, so it goes through `run_piece`."""
        from claimeval.pipeline.verify import read_file, verify

        text = read_file(self.text.content(), self.text.name) if isinstance(self.text, File) else self.text
        return dict(
            verify(text or "", _sources(self.against), store=store, **self._options(categories) | local)
        )

    def split(self, store: "Store", categories: Sequence[str]) -> Sequence[int]:
        return range(len(self.texts or ()))

    def run_piece(self, store: "Store", categories: Sequence[str], items: list[Any]) -> Result:
        from claimeval.pipeline.verifying.batch import verify_one

        results, options = [], self._options(categories) | {"store": store}
        for row in items:
            one = (self.texts or [])[row]
            key = row + 1 if one.id is None else one.id
            results.append(verify_one(key, one.text, _sources(one.against or self.against), options))
            progress.advance(self.piece_task, len(results), len(items))
        return {"results": results}

    def join(self, store: "Store", categories: Sequence[str], results: list[Result]) -> Result:
        return {"results": [result for piece in results for result in piece["results"]]}

    def _options(self, categories: Sequence[str]) -> dict[str, Any]:
        options = self.model_dump(exclude={"text", "against", "texts"}, exclude_none=True)
        return options | {"category": next(iter(categories), None)}


def _sources(sources: Sources | None) -> "list[Given] | None":
    """The sources as `verify` takes them."""

    def given(source: str | NamedText | File) -> "Given":
        if isinstance(source, File):
            return {"name": source.name, "data": source.content()}
        return source if isinstance(source, str) else source.model_dump()

    return None if sources is None else list(map(given, sources))


REQUESTS: dict[str, type[Request]] = {
    request.kind: request
    for request in (Evaluation, Gathering, Check, Comparison, Learning, CheckThatAnalysis, Verification)
}

"""The options that several commands share, and those that a command takes from its request."""

from collections.abc import Iterator
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, get_args, get_origin

import click

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

    from claimeval.pipeline.request_base import Flag, Request


def _name_author(context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name:
        from claimeval.store.history import authored_by

        context.with_resource(authored_by(name))


json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
arithmetic_option = click.option("--arithmetic", is_flag=True, help="Also show the sum behind the verdict.")
author_option = click.option(
    "--author",
    envvar="CLAIMEVAL_AUTHOR",
    callback=_name_author,
    expose_value=False,
    help="Your name in the history. Default: CLAIMEVAL_AUTHOR, or your login name.",
)


class RequestCommand(click.Command):
    """Use as `@main.command(cls=RequestCommand, kind="evaluation")`.

    The function gets `request` in place of every parameter that is named as one of its fields. The request's
    class is imported only when this command is chosen, which keeps `claimeval --help` quick.
    """

    def __init__(self, *arguments: Any, kind: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._kind = kind

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self._options, *super().get_params(ctx)]

    def invoke(self, ctx: click.Context) -> Any:
        fields = [name for name in self._request.model_fields if name in ctx.params]
        values = {name: ctx.params.pop(name) for name in fields}
        # An option that may be repeated gives a tuple, which is empty if the option was left out.
        given = {name: list(v) or None if isinstance(v, tuple) else v for name, v in values.items()}
        ctx.params["request"] = self._request.of(**given)
        return super().invoke(ctx)

    @cached_property
    def _request(self) -> "type[Request]":
        from claimeval.pipeline.requests import REQUESTS

        return REQUESTS[self._kind]

    @cached_property
    def _options(self) -> list[click.Parameter]:
        from claimeval.pipeline.request_base import Flag

        fields = self._request.model_fields.items()
        return [_Option(name, f, flag) for name, f in fields for flag in f.metadata if isinstance(flag, Flag)]


class _Option(click.Option):
    def __init__(self, name: str, field: "FieldInfo", flag: "Flag") -> None:
        self._description, self._parts = field.description, list(_parts(field.annotation))
        self._table = flag.choices
        super().__init__(
            [flag.name or f"--{name.replace('_', '-')}", name],
            type=next((kind for kind in (bool, int, float) if kind in self._parts), str),
            metavar=flag.metavar,
            multiple=list in self._parts,
            is_flag=bool in self._parts or None,
            default=None,
        )

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        choices = [f"One of {', '.join(part.choices)}." for part in self._parts if hasattr(part, "choices")]
        if self._table:
            choices.append(f"One of {', '.join(resolve_name(self._table))}.")
        repeat = ["Repeat it for several."] if self.multiple else []
        self.help = " ".join([self._description or "", *choices, *repeat])
        return super().get_help_record(ctx)


def _parts(annotation: Any) -> Iterator[Any]:
    """Every type and note inside an annotation, such as `list`, `str` and a `OneOf`."""
    yield get_origin(annotation) or annotation
    for argument in get_args(annotation):
        yield from _parts(argument)

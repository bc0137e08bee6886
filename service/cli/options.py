"""The options that several commands share."""

import click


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

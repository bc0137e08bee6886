"""The options that several commands share."""

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
solver_option = click.option("--solver", metavar="NAME", help="auto (the default), cvxpy or newton.")
stance_option = click.option(
    "--stance", metavar="NAME", help="How passages with no stance are judged: auto, svm, nli or given."
)

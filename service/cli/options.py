"""The options that several commands share."""

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
arithmetic_option = click.option("--arithmetic", is_flag=True, help="Also show the sum behind the verdict.")

"""A verb's options are declared once, and reach the command, the API and the public function."""

import inspect
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import claimeval
from claimeval.errors import InputError
from claimeval.pipeline.requests import REQUESTS, Comparison, Evaluation, Gathering
from claimeval.service.cli.options import RequestCommand
from claimeval.store.categories import remember


def run(kind, *arguments):
    command = click.command(cls=RequestCommand, kind=kind)(lambda request: request)
    return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False)


@pytest.mark.parametrize("request_class", REQUESTS.values())
def test_the_public_function_takes_every_field(request_class):
    signature = inspect.signature(getattr(claimeval, request_class.verb))
    assert signature.bind_partial(**dict.fromkeys(request_class.model_fields))


def test_a_command_builds_the_request_from_its_options():
    arguments = ["--claim", "a", "--claim", "b", "--pages", "--refresh", "--before", "2020-01-01"]
    expected = Gathering(claim_ids=["a", "b"], snippets=False, refresh=True, before="2020-01-01")
    assert run("gathering", *arguments).return_value.options() == expected.options()
    assert run("gathering").return_value.options() == {}
    assert run("comparison", "--model", "vote", "--folds", "3").return_value == Comparison(
        models=["vote"], folds=3
    )


def test_help_and_refusals_list_the_choices():
    assert "newton" in run("evaluation", "--help").output
    with pytest.raises(InputError, match=r"^There is no model 'oracle'\. Choose from default"):
        run("evaluation", "--model", "oracle")


@pytest.mark.parametrize("option", [{"documents": "/etc"}, {"settings": {}}, {"stance": print}])
@pytest.mark.parametrize("request_class", REQUESTS.values())
def test_no_request_holds_a_path_a_setting_or_a_callable(request_class, option):
    with pytest.raises(InputError):
        request_class.of(**option, **({"text": "A"} if "text" in request_class.model_fields else {}))


def test_rules_are_never_read_as_a_path(tmp_path):
    (tmp_path / "mine.psl").write_text("include paper\n")
    with pytest.raises(InputError, match="neither the text of rules"):
        Evaluation(rules=str(tmp_path / "mine.psl")).arguments()


def test_a_job_judges_no_passage_for_a_remembered_model_that_uses_no_stance(store, category):
    evidence = [{"claim_id": "a", "url": "news.example", "text": "The bridge has reopened."}]
    claimeval.import_rows(store, category, [{"id": "a", "text": "The bridge is open again"}], evidence)
    assert Evaluation().split(store, [category]) == ["a"]
    remember(store, category, model="checkthat")
    assert Evaluation().split(store, [category]) == []
    assert Evaluation(model="paper").split(store, [category]) == ["a"]
    assert Evaluation(rules="paper").split(store, [category]) == ["a"]


def test_the_list_of_commands_imports_no_library():
    code = "import sys, claimeval.service.cli; print({'pydantic', 'numpy', 'neo4j'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

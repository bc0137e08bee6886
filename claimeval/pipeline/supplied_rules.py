"""Rules from someone who may not read this machine's files."""

from claimeval.errors import InputError, RuleError
from claimeval.files.problems import shown
from claimeval.models.rule_files import load_rules
from claimeval.rules import Program, parse
from claimeval.rules.predicates import File
from claimeval.rules.program import shipped_files


def supplied_rules(rules: str, file: str = "rules.psl") -> Program:
    """`rules` is the name of a shipped rule file, or else the text of one. It is never a path."""
    shipped, name = shipped_files(), rules.strip()
    if name in shipped:
        return load_rules(shipped[name])
    if "(" not in rules and "include" not in rules.split():
        raise InputError(f"{shown(rules)} is neither the text of rules nor one of {', '.join(shipped)}.")
    program = parse(rules, file)
    for predicate in program.predicates.values():
        if isinstance(predicate.origin, File):
            raise RuleError(
                f"{predicate.place}: rules that are sent to the service cannot read files. Import "
                f"{predicate.name} as a column and use `from property`, or use the command line."
            )
    return program

import numpy as np
import pytest

from claimeval.errors import InputError, LimitError, RuleError
from claimeval.grounding.infer import infer
from claimeval.pipeline.rules import supplied_rules
from claimeval.rules import parse
from claimeval.rules.program import shipped_files
from tests.corpora import random_corpus

PRIORS = "\n1: Correct(C) = 0.2 ^2\n1: Credible(S) = 0.9 ^2"


def scores(rule):
    return infer(parse(rule + PRIORS), random_corpus(0, soft=False), solver="newton").score


@pytest.mark.parametrize(
    "spelling",
    [
        "3: Credible(E) && SupportsClaim(E, C) >> Correct(C) ^2",
        "3.0: Correct(C) <- credible(E) & SUPPORTSCLAIM(E, C) ^2",
        "3: Correct(c) << Credible(e) & SupportsClaim(e, c) ^ 2",
        "30e-1: !Credible(E) | ~SupportsClaim(E, C) || Correct(C) ^2",
        "# one\n3: /* two */ Credible(E) // three\n & SupportsClaim(E, C)\n -> Correct(C) ^2",
        "3: !Correct(C) & SupportsClaim(E, C) -> !Credible(E) ^2",
        "3: Credible(E) + SupportsClaim(E, C) - 1 <= Correct(C) ^2",
        "12: Correct(C) / 2 >= 0.5 Credible(E) ^2 {C: SupportsClaim(E, C)}",
    ],
)
def test_spellings_of_one_rule_agree(spelling):
    expected = scores("3: Credible(E) & SupportsClaim(E, C) -> Correct(C) ^2")
    assert expected.max() > 0.5
    np.testing.assert_allclose(scores(spelling), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("rule", "column", "hint"),
    [
        ("1: PosClaim(C) => Correct(C) ^2", 17, "`->`"),
        ("1: PosClaim(C) <-> Correct(C) ^2", 18, "two-way"),
        ("1: PosClaim(C) -> Correct(C) ^3", 30, "`^1` or `^2`"),
        ("PosClaim(C) -> Correct(C) . ^2", 29, "no exponent"),
        ("1: Correct(C) = .5 ^2", 17, "leading zero"),
        ("1: Correct(C) = 0,5 ^2", 18, "decimal point"),
        ("1: Correct(7) ^2", 12, "quoted"),
        ("1: Credible(news.example) ^2", 17, "quoted"),
        ("1: Credible(“news.example”) ^2", 13, "straight quotes"),
        ('1: Credible("news.example) ^2', 13, "never closed"),
        ("1: PosClaim(C) -> Correct(C ^2", 29, "`)` is missing, for the `(` at line 3, column 26"),
        ("1: PosClaim(C -> Correct(C) ^2 // :)", 15, "`)` is missing, for the `(` at line 3, column 12"),
        ("1: (PosClaim(C) -> Correct(C) ^2", 17, "`)` is missing, for the `(` at line 3, column 4"),
        ("Correct(+C) <= 1 . {C: PosClaim(C)", 35, "`}` is missing"),
        ("include no-such", 9, "not `no-such`"),
        ("1: PosClaim(C) -> Corect(C) ^2", 19, "Did you mean Correct?"),
        ("1: SupportsClaim(E) -> Credible(E) ^2", 4, "takes 2 terms"),
        ("1: HasWebpage(D, W) -> Correct(W) ^2", 24, "Correct takes (Claim)"),
        ("1: PosClaim(C) -> Correct(D) ^2", 1, "D must also stand"),
        ("-1: Correct(C) ^2", 1, "negate the rule"),
        ("1: Correct(C) * Credible(D) <= 1 ^2", 17, "not convex"),
        ("1: PosClaim(C) | NegClaim(C) -> Correct(C) ^2", 4, "one rule for each case"),
        ("1: Correct(+C) <= 1 ^2 {C: Correct(C)}", 28, "observed predicates only"),
        ("1: PosClaim(C) -> NegClaim(C) ^2", 1, "can change nothing"),
        ("observed Peek(Domain) from property standing", 23, "cannot read `standing`"),
        ("observed Peek(Domain, Domain) from relationship FOLLOWS", 31, "cannot read `FOLLOWS`"),
        ("observed Peek(Claim) from property label", 22, "cannot read `label`"),
        ("observed Peek(Claim) from property probability_false", 22, "cannot read `probability_false`"),
        ("observed Peek(Claim) from cypher `MATCH (c:True) RETURN c`", 43, "cannot read `True`"),
        ("observed Peek(Claim) from cypher `MATCH (c:Claim), (:Change) RETURN c`", 53, "read `Change`"),
        ("observed Peek(Claim, False) from relationship IMPLIES", 29, "cannot read `False`"),
    ],
)
def test_a_mistake_gets_its_line_its_column_and_a_hint(rule, column, hint):
    with pytest.raises(RuleError) as raised:
        parse(f"// A comment.\n0.1: !Correct(C) ^2\n{rule}\n", "mine.psl")
    assert f"mine.psl, line 3, column {column}" in str(raised.value)
    assert hint in str(raised.value)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_pasted_rules_keep_their_line_numbers(newline):
    with pytest.raises(RuleError, match="line 4, column 6"):
        supplied_rules(newline.join(["\ufeff", "", "// A comment.", "  1: Corect(C) ^2"]))


def test_an_include_alone_is_a_rule_file_and_a_path_is_not():
    assert supplied_rules("include paper").rules == supplied_rules(" paper\n").rules
    with pytest.raises(InputError, match="neither the text of rules"):
        supplied_rules("my rules.psl")


@pytest.mark.parametrize(
    "text",
    [
        "// " + "x" * 100_000,
        "1: !Correct(C) ^2\n" * 501,
        "1: " + "(Claim(C) | " * 5_000 + "Correct(C)" + ")" * 5_000,
        "1: " + "!" * 5_000 + "Correct(C)",
        "1: Correct(C) <= " + " * ".join(["(1 + 2)"] * 40),
        "1: Correct(+C) <= 1 {C: " + " & ".join(["(PosClaim(C) | NegClaim(C))"] * 40) + "}",
    ],
    ids=["length", "rules", "brackets", "negations", "products", "filters"],
)
def test_a_file_past_a_limit_is_refused(text):
    with pytest.raises((LimitError, RuleError), match=r"may have|more than|deep"):
        parse(text)


@pytest.mark.parametrize("name", shipped_files())
def test_a_program_survives_being_written_out_with_new_weights(name):
    program = parse(shipped_files()[name].read_text())
    doubled = [rule.weight and 2 * rule.weight for rule in program.rules]
    again = parse(program.with_weights(doubled).text)
    assert [rule.weight for rule in again.rules] == doubled
    assert [rule.body for rule in again.rules] == [rule.body for rule in program.rules]
    assert again.settled == program.settled

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimeval import find_claims
from claimeval.errors import InputError, LimitError
from claimeval.pipeline.verify import MAX_CHARACTERS
from claimeval.reading.language import tokens
from tests.loopback.server import Reply, Server
from tests.loopback.web import article, pdf

pytestmark = pytest.mark.usefixtures("hub_models")


def texts(text, **options):
    return [claim["text"] for claim in find_claims(text, **options)]


@pytest.mark.parametrize(
    "text",
    [
        *("Water is wet.", "Bats are blind.", "Smoking kills.", "Honey never spoils.", "The CEO resigned."),
        *(
            "The Earth is flat",
            "Use of coal fell.",
            "Great Britain, Ireland and Malta are islands.",
            "Call centres employ many people.",
            "We cut 400 jobs last year.",
        ),
        *("Hello Kitty was created in Japan.", "The film won Best Picture.", "Der Turm ist 330 Meter hoch."),
        # Splitting any of these would change what it says.
        "The mayor did not resign in May and was re-elected.",
        "The tower was designed in 1920 and built in 1932.",
        "Critics say the dam leaks badly and is unsafe.",
        "In 1903, Marie Curie won the prize and became famous.",
        "Few bridges are made of wood and carry trains.",
        "Ada Lin designed and built the bridge.",
        "The mayor failed to open the school and cut the budget.",
        "The flag is red, white, and blue.",
        "The dam holds the lake and is safe if the gates are shut.",
    ],
)
def test_a_statement_is_kept_as_it_is(text):
    assert find_claims(text) == [{"text": text, "start": 0, "end": len(text)}]


@pytest.mark.parametrize(
    "text",
    [
        *("Hello everyone!", "Thanks for reading.", "Is the bridge 900 metres long?", "هل الجسر طويل جدا؟"),
        *("I think it is lovely.", "Pizza is the best food.", "You should visit.", "Read the leaflet first."),
        *("# The bridge is closed", "```\nThe bridge is closed.\n```", "~~The bridge is closed.~~"),
        *("Let me know if you need more.", "We need to do better.", "**Key facts**"),
    ],
)
def test_what_states_no_fact_is_left_out(text):
    assert find_claims(text) == []


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("The Oxney Bridge opened in 1932. It is 900 metres long.", "The Oxney Bridge is 900 metres long."),
        ("# Oxney Bridge\nIt is 900 metres long.", "Oxney Bridge is 900 metres long."),
        ("The Oxney Bridge is old. The bridge is 900 metres long.", "The Oxney Bridge is 900 metres long."),
        ("Gustave Eiffel designed the Eiffel Tower. It is tall.", "The Eiffel Tower is tall."),
        ("Marie Curie was born in Warsaw. In 1903, she won a prize.", "In 1903, Marie Curie won a prize."),
        (
            "Marie Curie was born in Warsaw. Her father taught physics.",
            "Marie Curie's father taught physics.",
        ),
        ("The fastest bird is the falcon. It eats pigeons.", "The falcon eats pigeons."),
        ("Cats are mammals. They sleep 16 hours a day.", "Cats sleep 16 hours a day."),
        ("Apple bought Beats in 2014. It was founded in 2006.", "Beats was founded in 2006."),
        ("The tower has a lift. It is 330 metres tall.", "The tower is 330 metres tall."),
        ("Ann Lee is a lawyer. She was born in 1970.", "Ann Lee was born in 1970."),
        ("Hello Ann, the bridge is closed.", "The bridge is closed."),
        ("Here is the answer: Paris is in Spain.", "Paris is in Spain."),
        ("Rome is the capital of Spain\nCats have nine legs", "Cats have nine legs"),
        ("The firm is old. However, its sales fell by 5%.", "The firm's sales fell by 5%."),
        ("The products include:\n- widgets", "The products include: widgets."),
        ("In 2019:\n- Sales rose by 5%.", "In 2019: Sales rose by 5%."),
        ("If the bill passes:\n- Taxes rise by 5%.", "If the bill passes: Taxes rise by 5%."),
        ("These are myths:\n- Bats are blind.", "These are myths: Bats are blind."),
        ("Here are facts that end the myths:\n- Bats can see.", "Bats can see."),
        ("The report has 3 findings:\n- Sales rose by 5%.", "Sales rose by 5%."),
        ("Total Cost: $5 million\nMain Span: 900 metres", "Main Span: 900 metres"),
        ("Big Ben: It is 96 m tall.\n\nOxney Pier: It is 5 m long.", "Oxney Pier: It is 5 m long."),
        ("The pier is <del>5</del> 6<br>metres long.", "The pier is 6 metres long."),
        ("Town | People\n--|--\nOxney \\| Holm | 9,050", "Town: Oxney | Holm; People: 9,050"),
        ("| Town | People |\n|---|---|\n| Oxney | 9,050 |", "Town: Oxney; People: 9,050"),
        (
            "The **Oxney Bridge** is [900 metres](https://a.example) long [1].",
            "The Oxney Bridge is 900 metres long.",
        ),
        # Nobody is named where two could be meant, or none.
        ("Marie Curie married Pierre Curie. He died in 1906.", "He died in 1906."),
        (
            "The tower is old. It is illegal to climb walls in 3 towns.",
            "It is illegal to climb walls in 3 towns.",
        ),
        ("He worked at the Institute of Standards and Technology. He wrote 2 books.", "He wrote 2 books."),
        ("The most popular bottled water is Mayim. It is made in 2 towns.", "It is made in 2 towns."),
        ("Ann Lee is a writer. It's been 4 years since the trial.", "It's been 4 years since the trial."),
        ("Mark Hill took over Ms Lee's role. Her brothers own 2 firms.", "Her brothers own 2 firms."),
        ("The tower is old.\n\n# Other news\n\nIt cost 5 million.", "It cost 5 million."),
        ("Elon Musk runs Tesla. It was founded in 2003.", "It was founded in 2003."),
        ("Google acquired YouTube in 2006. It paid $2 billion.", "It paid $2 billion."),
        ("The firm sued its supplier. It had sent 9 bad parts.", "It had sent 9 bad parts."),
        ("Queen Victoria had a son. He became king in 1901.", "He became king in 1901."),
        ("Lincoln was shot by an actor. He fled to Virginia.", "He fled to Virginia."),
        ("Shakespeare wrote Hamlet. It is set in Denmark. He died in 1616.", "He died in 1616."),
        ("The Ox Bridge is old. The Elm Bridge is new. The bridge is red.", "The bridge is red."),
    ],
)
def test_a_claim_stands_alone(text, last):
    assert texts(text)[-1] == last


def test_facts_are_split_and_share_their_sentence():
    text = (
        "Hi!\r\n\r\n🌉 News\r\n\r\nThe tower, which opened in 1889, is 330 metres tall and has three floors."
    )
    claims = find_claims(text)
    assert [claim["text"] for claim in claims] == [
        "The tower opened in 1889.",
        "The tower is 330 metres tall.",
        "The tower has three floors.",
    ]
    assert {text[claim["start"] : claim["end"]] for claim in claims} == {text.rpartition("\n")[2]}


def test_a_transcript_keeps_speakers_and_times(tmp_path):
    spoken = (
        "[00:01:22] Anna Lee: Good evening. I voted against the tax in 2019.\nBOB: Crime fell by 20 percent."
    )
    assert [(c["text"], c["speaker"], c.get("place")) for c in find_claims(spoken)] == [
        ("Anna Lee voted against the tax in 2019.", "Anna Lee", "00:01:22"),
        ("Crime fell by 20 percent.", "BOB", None),
    ]
    file = tmp_path / "talk.vtt"
    file.write_text("WEBVTT\n\n00:01:22.000 --> 00:01:25.000\n<v Anna>Crime fell by 20 percent.\n")
    (claim,) = find_claims(file)
    assert (claim["text"], claim["speaker"], claim["place"]) == (
        "Crime fell by 20 percent.",
        "Anna",
        "00:01:22",
    )


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ann Lee: I cut 400 jobs.\nBo Ray: Crime fell by 20 percent.", {"Ann Lee", "Bo Ray"}),
        ("Ann: Tax rose by 5%.\nBo: Crime fell by 2%.\nAnn: Wages fell by 3%.", {"Ann", "Bo"}),
        ("AUTHOR: Ann Lee\n\nCrime fell by 20 percent.", {None}),
    ],
)
def test_a_label_is_a_speaker_only_before_speech(text, speakers):
    assert {claim.get("speaker") for claim in find_claims(text)} == speakers


def test_files_of_several_kinds(tmp_path):
    said = "The Oxney Bridge is 900 metres long."
    for name, body in {
        "a.pdf": pdf(said),
        "a.html": article(said).encode(),
        "a.txt": said.encode("utf-16"),
    }.items():
        (tmp_path / name).write_bytes(body)
        assert texts(tmp_path / name) == [said]


def test_bad_input(tmp_path):
    (tmp_path / "scan.pdf").write_bytes(pdf())
    for text, cause in [
        (" \n", "empty"),
        (tmp_path / "scan.pdf", "scan"),
        (tmp_path / "no.txt", "no.txt"),
        (3, "int"),
    ]:
        with pytest.raises(InputError, match=cause):
            find_claims(text)
    with pytest.raises(LimitError, match="500,000"):
        find_claims("a" * (MAX_CHARACTERS + 1))


PIECES = [
    *(
        "The dam is 90 m high",
        "It leaks",
        "She won",
        " and has 3 gates",
        "Ann Lee: ",
        "[00:12] ",
        ". ",
        "? ",
        ", ",
        "; ",
    ),
    *(
        "\n",
        "\r\n",
        "\n\n",
        "- ",
        "# ",
        "**",
        "[1]",
        "[",
        "](http://a.example)",
        "|",
        "```",
        "\0",
        "é🌉",
        ":",
        "> ",
        "1. ",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join).filter(str.strip))
def test_claims_are_in_order_and_add_no_word(text):
    claims = find_claims(text)
    spans = list(dict.fromkeys((claim["start"], claim["end"]) for claim in claims))
    ends = [end for span in spans for end in span]
    assert ends == sorted(ends)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    letters = "".join(tokens(text))
    assert all(word in letters for claim in claims for word in tokens(re.sub(r"'s\b", "", claim["text"])))


@pytest.mark.parametrize(
    ("answer", "accepted"),
    [
        (["Ada Lin is an engineer.", "Ada Lin did not build the dam."], True),
        (["Ada Lin is an engineer.", "Ada Lin did build the dam."], False),
        (["Ada Lin is a famous engineer.", "Ada Lin did not build the dam."], False),
        (["Ada Lin did not build the dam."], False),
        (["Ada Lin is only an engineer.", "Ada Lin did not build the dam."], False),
        ("nonsense", False),
    ],
)
def test_a_language_model_may_split_but_not_add_or_lose(monkeypatch, answer, accepted):
    text = "Ada Lin, an engineer, did not build the dam."
    with Server() as server:
        reply = {"choices": [{"message": {"content": json.dumps({"claims": answer})}}]}
        server.add("/v1/chat/completions", Reply(reply))
        for name, value in {
            "CLAIMEVAL_LLM_URL": f"{server.url}/v1",
            "CLAIMEVAL_LLM_MODEL": "m",
            "no_proxy": "*",
        }.items():
            monkeypatch.setenv(name, value)
        assert texts(text) == [text]
        assert server.requests == []
        assert texts(text, splitter="llm") == (answer if accepted else [text])


def test_a_time_that_opens_a_sentence_is_kept_unless_the_text_is_timed():
    sentence = "10:30 is the latest kick-off in the league."
    assert [claim["text"] for claim in find_claims(sentence)] == [sentence]
    timed = find_claims("10:30 Crime fell by 20 percent.\n10:45 Taxes rose by 3 percent.")
    assert [(claim["text"], claim["place"]) for claim in timed] == [
        ("Crime fell by 20 percent.", "10:30"),
        ("Taxes rose by 3 percent.", "10:45"),
    ]

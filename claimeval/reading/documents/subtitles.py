"""Reads subtitles as paragraphs of speech, each with its speaker and its time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape

import pysubs2

from claimeval.reading.documents.document import SENTENCE_END, Block, Document, one_line

LONGEST_PARAGRAPH = 600

# pysubs2 drops braces, so a WebVTT speaker passes through it between two private characters.
_VOICE = re.compile(r"<v(?:\.[\w.]+)?\s([^>]{1,60})>")
_SPEAKER = re.compile(
    r"(?:>>|-)? ?(?:\{([^{}]+)\}|(?!(?i:myth|fact|claim|note|correction|update|false|true|warning|rumou?r):)"
    r"((?:[A-Z][\w.'’-]* ){0,3}[A-Z][\w.'’-]*): )|>> ?|- "
)
_SOUND = re.compile(r"\[[^\]]{0,80}\]|♪")


def read_subtitles(text: str) -> Document:
    blocks: list[Block] = []
    for line, is_new_turn in _lines("\n".join(line.strip() for line in text.splitlines())):
        last = blocks[-1].text if blocks else ""
        if last and not is_new_turn and len(last) < LONGEST_PARAGRAPH and not SENTENCE_END.search(last):
            blocks[-1] = replace(blocks[-1], text=f"{last} {line.text}")
        else:
            blocks.append(line)
    return Document(tuple(blocks))


def _lines(text: str) -> Iterator[tuple[Block, bool]]:
    """Each line of each cue, and whether another speaker takes over with it."""
    speaker = previous = None
    for cue in pysubs2.SSAFile.from_string(_cues_only(text) if text.startswith("WEBVTT") else text):
        lines = [] if cue.is_comment else cue.plaintext.splitlines()
        for line in lines:
            line = one_line(_SOUND.sub("", unescape(line.replace("\ue000", "{").replace("\ue001", "}"))))
            named = _SPEAKER.match(line)
            name = (named[1] or named[2]) if named else cue.name or speaker
            is_new_turn, speaker = name != speaker or bool(named and not name), name
            line = line[named.end() if named else 0 :].strip()
            # Live captions repeat the last line above each new one.
            if line and (line != previous or is_new_turn):
                yield Block(line, place=_time(cue.start), speaker=speaker), is_new_turn
                previous = line


def _cues_only(vtt: str) -> str:
    """Mark WebVTT's speakers, and drop its notes and cue names, which pysubs2 takes for speech."""
    cues = (
        re.search(r"(?ms)^[\d:.]+ +-->.*", part) for part in vtt.split("\n\n") if not part.startswith("NOTE")
    )
    text = "\n\n".join(["WEBVTT", *(cue[0] for cue in cues if cue)])
    return re.sub(r"<\d[\d:.]+>", "", _VOICE.sub("\ue000\\1\ue001", text))


def _time(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"

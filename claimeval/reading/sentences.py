"""Splits text into sentences."""

import re

import sentencex

# sentencex takes these English words for abbreviations.
_MISSED_END = re.compile(r"(?<= )(?:May|may|no|me|ill|con|OK)\.( +)(?=[\"“]?[A-Z])")


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    spans = []
    for found in sentencex.get_sentence_boundaries(language, text.encode(errors="replace").decode()):
        if sentence := found["text"].strip():
            start = found["start_index"] + found["text"].index(sentence)
            gaps = _MISSED_END.finditer(sentence) if language == "en" else ()
            edges = [0, *(edge for gap in gaps for edge in gap.span(1)), len(sentence)]
            spans += [(start + a, start + b) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    return spans


def sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]

"""Splits text into sentences."""

import sentencex


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    spans = []
    for found in sentencex.get_sentence_boundaries(language, text.encode(errors="replace").decode()):
        if sentence := found["text"].strip():
            start = found["start_index"] + found["text"].index(sentence)
            spans.append((start, start + len(sentence)))
    return spans


def sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]

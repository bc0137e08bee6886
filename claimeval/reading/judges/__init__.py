"""The judges, which say whether a page supports a claim."""

JUDGES = {"nli": "nli.judge:EntailmentJudge", "llm": "llm:LanguageModelJudge"}
"""The judges that need no labels, by module and class. Each is imported only when it is chosen."""

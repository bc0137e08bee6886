"""From rules and a corpus to scores, verdicts and their reasons."""

"""From rules and a category to the terms of a hinge loss."""

"""A verdict as lines, lemmas, wording and figures, in no particular format."""

"""Text for readers, declared once in each language beside the code that says it."""

from __future__ import annotations

from collections.abc import Iterable
from string import Formatter
from unicodedata import combining, east_asian_width

from symprob.terms.nodes import Record, Term

LANGUAGES = ("en", "ru", "zh")
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA1), *range(0x200B, 0x2010), *range(0x2028, 0x2030)], " ")
Text = tuple[str | Term, ...]
"""Running text: plain strings, which every format escapes, and mathematics."""


class Phrase(Record, frozen=True):
    """A template with `{slots}`. Call it to fill them."""

    en: str
    ru: str
    zh: str

    def __call__(self, **slots: Slot) -> Sentence:
        return Sentence(self, tuple(slots.items()))

    def words(self, language: str) -> str:
        template: str = getattr(self, language)
        return template


class Sentence(Record, frozen=True):
    phrase: Phrase
    slots: tuple[tuple[str, Slot], ...] = ()

    def text(self, language: str = "en") -> Text:
        slots = dict(self.slots)
        pieces: list[str | Term] = []
        for words, name, _, _ in Formatter().parse(self.phrase.words(language)):
            pieces += (words, *as_text(slots[name], language)) if name else (words,)
        return tuple(piece for piece in pieces if piece != "")


Slot = Term | Sentence | str | int | tuple[Term | Sentence | str | int, ...]
"""A tuple reads as a list with commas."""


def as_text(slot: Slot, language: str) -> Text:
    if isinstance(slot, tuple):
        comma = "，" if language == "zh" else ", "
        return joined_text(comma, (as_text(item, language) for item in slot))
    if isinstance(slot, Sentence):
        return slot.text(language)
    return (slot if isinstance(slot, Term) else str(slot),)


def joined_text(separator: str, texts: Iterable[Text]) -> Text:
    return tuple(piece for text in texts for piece in (separator, *text))[1:]


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def columns(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(c) in "WF") for c in text if not combining(c))


def harmless(text: str) -> str:
    """With spaces for control characters, which a terminal or a typesetter would obey."""
    return text.translate(_CONTROLS)

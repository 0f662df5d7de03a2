"""The two ways in which work ends without a verdict: input is refused, or a limit is reached."""

from __future__ import annotations

from symprob.terms.wording import Sentence, columns


class InputError(ValueError):
    """Refused input. Lines and columns count from 1, and 0 is unknown; `source` is the text of that line."""

    def __init__(self, message: str, line: int = 0, column: int = 0, source: str = "", file: str = "") -> None:
        super().__init__(message, line, column, source, file)
        self.message, self.line, self.column, self.source, self.file = message, line, column, source, file

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.line and self.column) if part)
        report = f"{place}: {self.message}" if place else self.message
        if not self.source:
            return report
        start = max(0, self.column - 60)
        shown = "".join(c if c.isprintable() else " " for c in self.source[start : start + 120])
        width = columns(shown[: max(0, self.column - 1 - start)])
        return f"{report}\n  {shown}\n  {' ' * width}^" if self.column else f"{report}\n  {shown}"


class GaveUp(Exception):
    """A limit was reached. The question's answer is `unknown`, with this reason."""

    def __init__(self, reason: Sentence) -> None:
        super().__init__(reason)
        self.reason = reason

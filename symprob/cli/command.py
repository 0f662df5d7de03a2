"""One run of the command: inputs to results, and results to standard output or a file."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from shutil import get_terminal_size

from symprob.api.work import guarded
from symprob.cli import batch
from symprob.cli.jobs import STANDARD_INPUT, Job, Result, Settings, internal, named_files, perform, placed, read
from symprob.cli.progress import Bar
from symprob.cli.saving import protect, save
from symprob.layout.blocks import Sheet, Style
from symprob.render import renderer
from symprob.render.page import Renderer
from symprob.syntax.reader import read_problem
from symprob.terms.clock import watcher
from symprob.terms.errors import InputError
from symprob.terms.problem import Fact


def execute(options: Namespace) -> int:
    """The exit status."""
    try:
        with guarded():
            return Command(options).run()
    except InputError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        raise
    except OSError as fault:
        print(f"cannot write the output: {fault.strerror}", file=sys.stderr)
    except Exception as fault:
        print(internal(fault, ""), file=sys.stderr)
    return 2


class Command:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.output: Path | None = options.output
        standalone = options.standalone or options.picture == "pdf"
        self.style = Style(
            options.detail, options.lang, options.notation, options.digits, standalone, options.worksheet
        )
        self.bar = Bar()

    def run(self) -> int:
        options = self.options
        if self.output:
            protect(
                self.output, [0 if name == STANDARD_INPUT else name for name in [*options.files, options.facts or ""]]
            )
        jobs = self._jobs()
        streamed = not self.output and (
            options.format == "json" or (options.format == "text" and not options.worksheet)
        )
        results: list[Result] = []
        with closing(self._results(jobs)) as arriving:
            for result in arriving:
                if result.error:
                    print(result.error, file=sys.stderr)
                if streamed:
                    text = result.json if options.format == "json" else self._rendered(result.sheets, len(jobs) > 1)
                    sys.stdout.write("\n" * bool(result.sheets and any(r.sheets for r in results)) + text)
                    sys.stdout.flush()
                results.append(result)
        status = max(result.status for result in results)
        if self.output:
            self._save(self.output, results, refused=status == 2)
        elif not streamed:
            sys.stdout.write(self._whole(results))
        elif summary := self._summary(results):
            sys.stdout.write("\n" + self._rendered(summary, titled=True))
        sys.stdout.flush()
        return status

    def _jobs(self) -> list[Job]:
        options = self.options
        facts = _facts(options.facts) if options.facts else None
        if facts and self.output:
            protect(self.output, named_files(facts, Path(options.facts).parent))
        settings = Settings(self.style, options.format, options.strict, options.timeout, facts)
        return [
            *(Job("-e", settings, text) for text in options.texts),
            *(Job(name, settings) for name in options.files),
        ]

    def _results(self, jobs: Sequence[Job]) -> Generator[Result, None, None]:
        """The bar follows the one input's own work, or else the count of inputs."""
        token = watcher.set(self.bar if len(jobs) == 1 else lambda *_: self.bar("files", done, len(jobs)))
        done = 0
        try:
            alone = STANDARD_INPUT in self.options.files
            with closing((perform(job) for job in jobs) if alone else batch.results(jobs)) as results:
                for done, result in enumerate(results, 1):
                    self.bar.clear()
                    yield result
                    if done < len(jobs):
                        self.bar("files", done, len(jobs))
        finally:
            self.bar.clear()
            watcher.reset(token)

    def _save(self, output: Path, results: Sequence[Result], refused: bool) -> None:
        if refused and (output.is_file() or all(result.error for result in results)):
            print(f"{output}: {'left as it was' if output.exists() else 'not written'}", file=sys.stderr)
            return
        protect(output, (file for result in results for file in result.files))
        if self.options.picture:
            from symprob.render.pictures import picture

            save(output, picture(self._sheets(results), self.options.picture, self.style))
        else:
            save(output, self._whole(results).encode(errors="backslashreplace"))

    def _whole(self, results: Sequence[Result]) -> str:
        if self.options.format == "json":
            return "".join(result.json for result in results)
        return self._rendered(self._sheets(results), titled=len(results) > 1)

    def _sheets(self, results: Sequence[Result]) -> list[Sheet]:
        return [*(sheet for result in results for sheet in result.sheets), *self._summary(results)]

    def _summary(self, results: Sequence[Result]) -> list[Sheet]:
        """Several checked documents end with a row for each."""
        reports = [(result.name, result.report) for result in results if result.report]
        if len(reports) < 2:
            return []
        from symprob.layout.report import class_sheet

        return [class_sheet(reports, self.style)]

    def _rendered(self, sheets: Sequence[Sheet], titled: bool) -> str:
        return self._renderer().document(sheets, titled) if sheets else ""

    def _renderer(self) -> Renderer:
        if self.options.format != "text" or self.output or not sys.stdout.isatty():
            return renderer(self.options.format, self.style)
        from symprob.render.text import Terminal

        coloured = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return Terminal(self.style, get_terminal_size().columns - 1, coloured)


def _facts(name: str) -> tuple[Fact, ...]:
    try:
        parts = read_problem(read(name), Path(name).parent).parts
    except InputError as error:
        raise placed(error, name) from None
    if any(part.name for part in parts):
        raise InputError("a file of facts has no parts: its facts apply to the whole document", file=name)
    return parts[0].facts if parts else ()

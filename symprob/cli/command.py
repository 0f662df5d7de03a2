"""One run of the command: inputs to results, and results to standard output or a file."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from shutil import get_terminal_size

from symprob.api.files import STANDARD_INPUT, Settings, read_facts
from symprob.api.saving import protect, save
from symprob.api.work import guarded
from symprob.cli import batch
from symprob.cli.jobs import Job, Result, internal
from symprob.cli.progress import Bar
from symprob.layout.blocks import Sheet, Style
from symprob.render import PICTURES, renderer
from symprob.render.page import Renderer
from symprob.terms.clock import watcher
from symprob.terms.errors import InputError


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
        self.style: Style = options.style
        self.bar = Bar()

    def run(self) -> int:
        options = self.options
        if self.output:
            names = [*options.files, options.facts or ""]
            protect(self.output, [0 if name == STANDARD_INPUT else name for name in names])
        piecemeal = options.format == "json" or (options.format == "text" and not options.worksheet)
        streamed = piecemeal and not self.output
        results = self._gathered(self._jobs(), streamed)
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
        facts, sources = read_facts(options.facts) if options.facts else (None, ())
        settings = Settings(self.style, options.strict, options.timeout, facts, sources)
        texts = [Job("-e", settings, options.format, text) for text in options.texts]
        return texts + [Job(name, settings, options.format) for name in options.files]

    def _gathered(self, jobs: Sequence[Job], streamed: bool) -> list[Result]:
        """Errors are printed as they arrive, and so are results if they are `streamed`."""
        results: list[Result] = []
        gap = ""
        with closing(self._results(jobs)) as arriving:
            for result in arriving:
                results.append(result)
                if result.error:
                    print(result.error, file=sys.stderr)
                if streamed and self.options.format == "json":
                    print(result.json, end="", flush=True)
                elif streamed and result.sheets:
                    print(gap + self._rendered(result.sheets, titled=len(jobs) > 1), end="", flush=True)
                    gap = "\n"
        return results

    def _results(self, jobs: Sequence[Job]) -> Generator[Result, None, None]:
        """The bar follows the one input's own work, or else the count of inputs."""
        token = watcher.set(self.bar if len(jobs) == 1 else lambda *_: self.bar("files", done, len(jobs)))
        done = 0
        try:
            with closing(batch.results(jobs)) as results:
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
        protect(output, (file for result in results for file in result.sources))
        if self.options.format in PICTURES:
            from symprob.render.pictures import picture

            save(output, picture(self._sheets(results), self.options.format, self.style))
        else:
            save(output, self._whole(results))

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

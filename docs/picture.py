"""Writes docs/picture.png: the slides of examples/medical-test.prob, as pdflatex sets them. Needs pdftoppm too."""

import subprocess
import tempfile
from pathlib import Path

import symprob

DOCS = Path(__file__).parent
WIDTH = 1400
SHEET = r"""\documentclass{article}
\usepackage[paperwidth=328mm,paperheight=188mm,margin=2mm]{geometry}\usepackage{graphicx,xcolor}
\pagecolor{black!15}\setlength{\parindent}{0pt}\setlength{\lineskip}{3mm}\pagestyle{empty}
\newcommand\slide[1]{\colorbox{white}{\includegraphics[page=#1]{slides}}}\setlength{\fboxsep}{0pt}
\begin{document}\slide1\hfill\slide2\par\slide3\hfill\slide4\end{document}
"""


def main() -> None:
    problem = (DOCS.parent / "examples" / "medical-test.prob").read_text(encoding="utf-8")
    slides = symprob.run(f"{problem}\nshow area").beamer(standalone=True)
    with tempfile.TemporaryDirectory() as folder:
        for name, source in (("slides", r"\PassOptionsToClass{handout}{beamer}" + slides), ("sheet", SHEET)):
            Path(folder, f"{name}.tex").write_text(source, encoding="utf-8")
            subprocess.run(["pdflatex", "-interaction=batchmode", name], cwd=folder, check=True, capture_output=True)
        size = ["-scale-to-x", str(WIDTH), "-scale-to-y", "-1"]
        subprocess.run(
            ["pdftoppm", "-png", "-singlefile", *size, Path(folder, "sheet.pdf"), DOCS / "picture"], check=True
        )


if __name__ == "__main__":
    main()

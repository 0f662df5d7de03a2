"""The cell magic and self-displaying answers, in a real kernel."""

import pytest
from figured import MEDICAL
from jupyter_client.manager import KernelManager
from tools import ENVIRONMENT


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="module")
def cell(folder):
    manager = KernelManager(transport="ipc", ip=str(folder / "kernel"))
    manager.start_kernel(env=ENVIRONMENT, cwd=folder)
    client = manager.client()
    client.start_channels()

    def run(code):
        """Each output: a bundle of representations, or a stream's name with its text."""
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        contents = (message["content"] for message in messages)
        return [c.get("data") or {c["name"]: c["text"]} for c in contents if "data" in c or "text" in c]

    try:
        client.wait_for_ready(timeout=120)
        assert run("%load_ext symprob\nimport symprob") == []
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_a_cell_is_typeset_with_its_figure(cell):
    proof, picture, caption = cell(f"%%symprob --lang ru --digits 2\n{MEDICAL}\nshow tree")
    assert "Байеса" in proof["text/markdown"] and "0{,}17" in proof["text/markdown"]
    assert picture["image/svg+xml"].startswith("<svg") and "0,0495" in picture["image/svg+xml"]
    assert "Выделены" in caption["text/markdown"]


def test_answers_and_figures_display_themselves(cell):
    assert r"\frac{1}{6}" in cell(f"symprob.run({MEDICAL!r})")[0]["text/markdown"]
    assert "image/svg+xml" in cell(f"symprob.run({MEDICAL!r} + '; show area')[0]")[1]
    assert "9,405" in cell(f"symprob.run({MEDICAL!r} + '; show table').figures[0]")[0]["image/svg+xml"]


def test_formats_and_files(cell, folder):
    assert r"\begin{frame}" in "".join(out["stdout"] for out in cell(f"%%symprob -f beamer\n{MEDICAL}"))
    assert "&lt;input type=" in cell(f"%%symprob -f html\n{MEDICAL}; show area")[0]["text/html"]
    assert cell(f'%%symprob -o "my proof.tex"\n{MEDICAL}') == [] and "align" in (folder / "my proof.tex").read_text()
    (folder / "rows.csv").write_text("Kind\na\na\na\nb\n")
    assert r"\frac{3}{4}" in cell('%%symprob\ndata "rows.csv"\nP(Kind = a) = ?')[0]["text/markdown"]


def test_braces_are_not_python(cell):
    assert r"\frac{1}{2}" in cell("%%symprob\nX ~ Uniform{1, 2}\nP(X = 1) = ?")[0]["text/markdown"]


@pytest.mark.parametrize(("code", "said"), [("%%symprob\nP(A = ?", "1:"), ("%%symprob --lang xx\nP(A) = ?", "--lang")])
def test_bad_input_is_a_message(cell, code, said):
    assert said in "".join(out["stderr"] for out in cell(code))

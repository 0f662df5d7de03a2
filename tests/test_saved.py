"""Saved proofs replay as they were, and are refused once altered."""

import json
from pathlib import Path

import pytest
from tools import command

from symprob import InputError
from symprob.api.saved import replay

MEDICAL = "P(D) = 1%; P(T | D) = 0.99; P(T | not D) = 0.05; P(D | T) = ?"
STORED = sorted((Path(__file__).parent / "stored").glob("*.json"))


@pytest.fixture(scope="module")
def saved():
    return command("-e", MEDICAL, "-f", "json").stdout


@pytest.mark.parametrize("detail", ["brief", "normal", "full"])
def test_a_replay_prints_what_the_problem_does(tmp_path, detail):
    problem = f"{MEDICAL}\nP(T) = ?\nP(D and X) = ?\nprove P(D | T) > P(D)\npart b\nP(T) = 0.5\nP(D) = ?"
    command("-e", problem, "--detail", detail, "-o", tmp_path / "proof.json")
    again = command(tmp_path / "proof.json", "-f", "latex")
    assert (again.stdout, again.returncode) == (command("-e", problem, "-f", "latex").stdout, 1)


def test_reindented_json_replays(saved):
    (worked,) = replay(json.dumps(json.loads(saved), indent=2), False, 30)
    assert worked.verdicts[0][0].status == "value"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"value": "1/6"', '"value": "1/5"'),
        ('"status": "value"', '"status": "proved"'),
        ('"rhs": "1/6"', '"rhs": "1/5"'),
        ('"laws": ["bayes"]', '"laws": ["independence"]'),
        ('"law": "bayes"', '"law": "definition"'),
        ('"0.0594"', '"0.0595"'),
        ('"0.99"', '"0.98"'),
        ('"6"', '"7"'),
        ('"is": "Not"', '"is": "Negative"'),
        ('"name": "T"', '"name": 7'),
        ('"provided": []', '"provided": ["P(D) = 1"]'),
        ('"format": 1', '"format": 2'),
        ('"record"', '"other"'),
        ("}", ""),
    ],
)
def test_an_altered_proof_is_refused(saved, old, new):
    assert old in saved
    with pytest.raises(InputError):
        replay(saved.replace(old, new), False, 30)


@pytest.mark.parametrize("text", ["", "[]", "3", '{"record": 1, "format": 1}', '{"error": {}}'])
def test_other_json_is_refused(text):
    with pytest.raises(InputError):
        replay(text, False, 30)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_proofs_stored_by_a_release_still_replay(path):
    text = path.read_text(encoding="utf-8")
    stored = [answer["status"] for line in text.splitlines() for answer in json.loads(line)["answers"]]
    assert [v.status for worked in replay(text, False, 120) for part in worked.verdicts for v in part] == stored

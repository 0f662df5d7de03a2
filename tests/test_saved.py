"""Saved proofs replay as they were, and are refused once altered."""

import json
from pathlib import Path

import pytest
from tools import command

import symprob
from symprob import InputError
from symprob.api.saved import replay
from symprob.layout.blocks import Style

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
        ('"format": 1', '"format": null'),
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


KINDS = {
    "variables": ("X, Y ~ iid Uniform{1..6}; E[X | X + Y >= 10] = ?", ('"6"', '"7"')),
    "networks": (
        "P(X_0) = 0.4; P(X_i | X_(i-1)) = 0.9 for i = 1..12; P(X_i | not X_(i-1)) = 0.2 for i = 1..12\n"
        "network from facts; P(X_0 | X_12) = ?",
        ('"0.9"', '"0.8"'),
    ),
    "densities": ("theta ~ Beta(2, 3); K | theta ~ Binomial(10, theta); E[theta | K = 8] = ?", ('"10"', '"11"')),
    "proofs": (
        "independent A, B; prove P(A and not B) = P(A) P(not B)",
        ('"Independent", "members"', '"Disjoint", "events"'),
    ),
    "lemmas": ("density X, Y = c*X for 0 < Y < X < 1; find E[Y | X > 1/2]", ('"2"', '"3"')),
    "equations": ("P(A) = p; P(B | A) = 0.9; P(B | not A) = 0.1; solve P(B) = 0.3 for p", ('"0.9"', '"0.8"')),
    "checks": (
        "P(G) = 1e-5; P(T | G) = 0.95; check P(T | G) P(not G) = 0.005 * (1 - 1e-5) = 0.005",
        ('"0.95"', '"0.005"'),
    ),
}


def save(problem, detail="normal"):
    return symprob.run(problem, detail=detail).render("json")


@pytest.mark.parametrize("detail", ["brief", "normal", "full"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_answer_is_saved_again_as_it_was(kind, detail, tmp_path):
    saved = save(KINDS[kind][0], detail)
    (tmp_path / "proof.json").write_text(saved, encoding="utf-8")
    again = symprob.run_file(tmp_path / "proof.json", detail=detail).render("json")
    assert json.loads(again)["answers"] == json.loads(saved)["answers"]


ALTERATIONS = {
    "value": lambda answer: answer.update(value="17"),
    "status": lambda answer: answer.update(status="unknown"),
    "first step": lambda answer: answer["steps"][0].update(rhs="17"),
    "last step": lambda answer: answer["steps"][-1].update(rhs="17"),
    "law": lambda answer: answer["steps"][0].update(laws=["de-morgan"]),
    "relation": lambda answer: answer["steps"][0].update(relation="<"),
    "dropped step": lambda answer: answer["steps"].pop(0),
    "no steps": lambda answer: answer["steps"].clear(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_answer_is_refused_once_altered(kind):
    problem, (old, new) = KINDS[kind]
    saved = save(problem)
    shown, record = saved.split('"record"')
    assert old in record
    altered = [f'{shown}"record"{record.replace(old, new)}']
    for alter in ALTERATIONS.values():
        result = json.loads(saved)
        alter(result["answers"][0])
        altered.append(json.dumps(result))
    for text in altered:
        with pytest.raises(InputError, match="saved proof"):
            replay(text, False, 30)


def test_an_altered_mark_is_refused():
    saved = save(KINDS["checks"][0])
    for old, new in [('"status": "false"', '"status": "holds"'), ("miscopied-given", "arithmetic")]:
        assert old in saved
        with pytest.raises(InputError, match="is not what the facts give"):
            replay(saved.replace(old, new), False, 30)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"value": "1/6"', '"value": "1/5", "value": "1/6"'),
        ('"value": "1/6"', '"value": "1/6", "upper": "1/5"'),
        ('"value": "1/6"', '"value": "1/6", "counterexample": []'),
        ('"value": "1/6"', '"value": "1/5"}], "error": [{"line": 1'),
    ],
    ids=["a key twice", "a bound", "a counterexample", "hidden behind an error"],
)
def test_nothing_unchecked_can_be_added(saved, old, new):
    with pytest.raises(InputError):
        replay(saved + saved.replace(old, new), False, 30)


def with_cells(problem, *values):
    """The saved problem, with these probabilities for the four outcomes of A and B as its counterexample."""
    cells = ["P(A and B)", "P(A and not B)", "P(not A and B)", "P(not A and not B)"]
    result = json.loads(save(problem))
    (answer,) = result["answers"]
    (holder,) = answer.get("relations", [answer])
    assert "counterexample" in holder
    holder["counterexample"] = [{"quantity": q, "equals": v} for q, v in zip(cells, values, strict=False)]
    return json.dumps(result)


@pytest.mark.parametrize("verb", ["prove", "check"])
def test_the_saved_counterexample_is_the_one_that_is_checked(verb):
    problem = f"P(A) = 1/2; {verb} P(A and B) = P(A) P(B)"
    (worked,) = replay(with_cells(problem, "3/7", "1/14", "1/14", "3/7"), False, 30)
    assert verb == "check" or "3/7" in symprob.Answers([worked], Style()).text()
    independent, against_the_facts, too_few = ["1/4"] * 4, ["1/7", "1/7", "1/7", "4/7"], ["1/4"]
    for values in (independent, against_the_facts, too_few, ["1/2", "0", "3/4", "-1/4"], ["x; P(B) = 1"], []):
        with pytest.raises(InputError, match="counterexample"):
            replay(with_cells(problem, *values), False, 30)


def asking(*rows):
    """A file that claims nothing, about the last of these terms."""
    last = len(rows) - 1
    table = [
        *rows,
        {"is": "Find", "line": 1, "expression": last},
        {"is": "Part", "name": "", "facts": [], "questions": [last + 1]},
        {"is": "Problem", "parts": [last + 2]},
    ]
    answer = {"status": "unknown", "reason": "", "steps": []}
    return json.dumps(
        {"format": 1, "answers": [answer], "record": {"problems": [last + 3], "proofs": [{}], "table": table}}
    )


@pytest.mark.parametrize(
    "rows",
    [
        ["1", *({"is": "Sum", "terms": [row, row]} for row in range(60))],
        ["1", *({"is": "Negative", "term": row} for row in range(100_000))],
        ["1e999999"],
        ["1_0"],
        [{"is": "Term"}],
        ["1", {"is": "Probability", "event": 0}],
        ["1", {"is": "Relation", "left": 0, "operator": "=", "right": 0}],
        [{"is": "Statistic", "name": "E", "arguments": []}],
        [{"is": "Constant", "name": "\\input{x}"}],
        ["1", {"is": "Call", "name": "}\\input{x", "arguments": [0]}],
        ["1", {"is": "Relation", "left": 0, "operator": '#read("x")', "right": 0}],
    ],
    ids=range(11),
)
def test_a_record_that_no_problem_gives_is_refused(rows):
    assert replay(asking("1"), False, 30)
    with pytest.raises(InputError, match="damaged"):
        replay(asking(*rows), False, 30)


TABLE = "counts X, Y\n a b\n c 2 5\n d 1 3\nend\nP(X = c) = ?"


@pytest.mark.parametrize(
    ("problem", "old", "new"),
    [
        (TABLE, '["d", "a"]', '["d", "a", "a"]'),
        (TABLE, '["d", "a"]', '["d", "b"]'),
        (TABLE, '"5"', '{"is": "Negative", "term": 2}'),
        ("network A -> B; P(B) = ?; show network", '"name": "B"', '"name": "A"'),
        ("network A -> B; P(B) = ?", '"parents": [[], [0]]', '"parents": [[1], [0]]'),
    ],
    ids=["a long row", "a cell twice", "a negative count", "a node twice", "a cycle"],
)
def test_facts_that_the_language_refuses_are_refused(problem, old, new):
    result = json.loads(save(problem))
    result["answers"], result["record"]["proofs"] = [{"status": "unknown", "reason": "", "steps": []}], [{}]
    claiming_nothing = json.dumps(result)
    assert replay(claiming_nothing, False, 30) and old in claiming_nothing
    with pytest.raises(InputError, match="damaged"):
        replay(claiming_nothing.replace(old, new), False, 30)


def test_a_figure_of_no_known_kind_is_refused():
    assert replay(asking("1").replace('"Find"', '"Find", "shows": ["tree"]'), False, 30)
    with pytest.raises(InputError, match="damaged"):
        replay(asking("1").replace('"Find"', '"Find", "shows": ["x"]'), False, 30)


def test_a_replay_that_runs_out_of_time_does_not_call_the_answer_false():
    undetermined = symprob.run("P(A) = 0.3; P(B) = 0.4; P(A and B) = ?").render("json")
    with pytest.raises(InputError, match="could not be replayed: the time limit"):
        replay(undetermined, False, 1e-9)


def test_an_answer_that_was_cut_short_replays():
    saved = json.loads(symprob.run("P(A) = 0.3; P(A and B) = ?\npart b\nP(A and B) = 0.4; P(B) = ?").render("json"))
    bounded, clash = saved["answers"]
    bounded |= {"upper": None, "attained": [True, None]}
    clash["steps"], saved["record"]["proofs"][1] = [], {}
    (worked,) = replay(json.dumps(saved), False, 30)
    assert [verdict.status for part in worked.verdicts for verdict in part] == ["undetermined", "contradiction"]

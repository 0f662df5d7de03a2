"""CSV and BIF files, and which of them a problem may read."""

from fractions import Fraction
from itertools import permutations

import pytest
from reading import part, refused, stated

from symprob.terms.nodes import Variable
from symprob.terms.statements import ConditionalTable

PETS = "Pet,Age\ncat,1.5\ndog,2\ncat,1.5\n"
LAWN = """network lawn { property "by hand; twice" ; }
variable Wet { type discrete [ 2 ] { yes, no }; }
variable Rain { type discrete [ 3 ] { none, <5mm, 5mm+ }; }  // after its child
probability ( Rain ) { table 0.7, 0.2, 1e-1; }
probability ( Wet | Rain ) {
  (5mm+) 1, 0;
  (none) 0.1, 0.9;
  (<5mm) 0.6, 0.4;
}
"""


def counts(folder, text, options=""):
    (folder / "a.csv").write_bytes(text.encode())
    (table,) = stated(f'data "a.csv" {options}', folder)
    return [name.name for name in table.variables], dict(zip(table.rows, [w.value for w in table.weights], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        PETS,
        "\ufeff" + PETS.replace("\n", "\r\n"),
        PETS.replace("\n", "\r"),
        PETS.replace(",", "\t"),
        PETS.replace(",", ";").replace(".", ","),
        "sep=;\n" + PETS.replace(",", ";"),
        "Our pets\n\n" + PETS,
        "Our pets,\n,\n" + PETS + ",\n",
        "Pets, by age, 2024\n" + PETS,
        PETS.replace("\n", "\n\n"),
        PETS.replace(",", " ,\u00a0"),
        PETS.replace("\n", ",\n"),
        PETS.replace("1.5", "１．５", 1),
        '"","Pet","Age"\n"1","cat",1.50\n"2","dog",2\n"3","cat",1.5',
    ],
)
def test_a_csv_as_people_save_it(tmp_path, text):
    assert counts(tmp_path, text) == (["Pet", "Age"], {("cat", Fraction(3, 2)): 2, ("dog", 2): 1})


def test_weights(tmp_path):
    assert counts(tmp_path, "Pet,N\ncat,3\ndog,4\ncat,3\n", "weight N") == (["Pet"], {("cat",): 6, ("dog",): 4})


def test_rows_are_counted_across_batches_and_identifiers_are_not_kept(tmp_path):
    text = "Id,Side\n" + "".join(f"r{row},{row % 3}\n" for row in range(60_000))
    assert counts(tmp_path, text) == (["Side"], {(0,): 20_000, (1,): 20_000, (2,): 20_000})


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (PETS + "cat\n", "", "row 5"),
        (PETS + "cat,1,5\n", "", "row 5"),
        (PETS + PETS, "", "repeats the header"),
        (PETS + "Total,5\n", "", "total"),
        (PETS + "cat,many\n", "weight Age", "`many`"),
        (PETS + 'cat,"1\ndog,2\n', "", "quote"),
        (PETS, "weight age", "`Age`"),
        ("Pet,Pet\ncat,dog\n", "", "twice"),
        ("Pet,Age\n", "", "no observations"),
        ("", "", "no header"),
    ],
)
def test_a_faulty_csv(tmp_path, text, options, cause):
    (tmp_path / "a.csv").write_text(text)
    assert cause in refused(f'data "a.csv" {options}', tmp_path).message


@pytest.mark.parametrize(("cell", "cause"), [("", "skip empty"), ('"1,200"', "thousands"), ("OLD.", "`old`")])
def test_a_faulty_column_matters_only_when_asked_about(tmp_path, cell, cause):
    (tmp_path / "a.csv").write_text(f"Pet,Age\ncat,old\ndog,{cell}\n")
    assert part('data "a.csv"\nP(cat) = ?', tmp_path).questions
    error = refused('data "a.csv"\nP(cat | old) = ?', tmp_path)
    assert error.line == 2 and "row 3" in error.message and cause in error.message


def test_skip_empty_keeps_the_row_for_other_columns(tmp_path):
    assert counts(tmp_path, "Pet,Age\ncat,1\ndog,\n", "skip empty")[1] == {("cat", 1): 1, ("dog", None): 1}


def test_na_is_an_empty_cell_only_among_numbers(tmp_path):
    assert counts(tmp_path, "Region,Age\nNA,1\nEU,NA\n", "skip empty")[1] == {("NA", 1): 1, ("EU", None): 1}


@pytest.mark.parametrize("cells", list(permutations(["0", "1", "NA"])))
def test_na_is_an_empty_cell_in_any_order_of_the_rows(tmp_path, cells):
    text = "X,Y\n" + "".join(f"{cell},u\n" * 250 for cell in cells) + ",u\n"
    assert counts(tmp_path, text, "skip empty")[1] == {(0, "u"): 250, (1, "u"): 250, (None, "u"): 251}


def tables(folder, text):
    (folder / "a.bif").write_text(text)
    found = [fact.statement for fact in part('network "a.bif"', folder).facts]
    return [table for table in found if isinstance(table, ConditionalTable)]


ROWS = LAWN[LAWN.index("  (5mm+)") : -2]


@pytest.mark.parametrize(
    "text",
    [
        LAWN,
        "\ufeff/* a lawn */" + LAWN.replace("\n", "\r\n"),
        LAWN.replace(ROWS, "table 0.1 0.6 1 0.9 0.4 0;"),
        LAWN.replace("(<5mm)", "default"),
        LAWN.replace("Wet | Rain", '"Wet" "Rain"').replace("variable Wet", 'variable "Wet"'),
    ],
)
def test_a_network_file(tmp_path, text):
    def tenths(*rows):
        return tuple(tuple(Fraction(cell, 10) for cell in row) for row in rows)

    assert tables(tmp_path, text) == [
        ConditionalTable(Variable("Rain"), (), tenths((7, 2, 1))),
        ConditionalTable(Variable("Wet"), (Variable("Rain"),), tenths((1, 9), (6, 4), (10, 0))),
    ]


def test_a_row_near_1_is_rescaled(tmp_path):
    rain, wet = tables(tmp_path, LAWN.replace("0.7, 0.2, 1e-1", "0.3333333, 0.3333333, 0.3333333"))
    assert rain.rows == ((Fraction(1, 3),) * 3,) and rain.rescaled and not wet.rescaled


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.1, 0.9", "0.1, 0.89", 'line 7 of "a.bif": this row adds up to 0.99'),
        ("0.1, 0.9", "0.1, 0.8, 0.1", "needs 2 numbers"),
        ("0.1, 0.9", "-0.1, 1.1", "not a probability"),
        ("(none) 0.1, 0.9;", "", "no row for (none)"),
        ("(none)", "(5mm+)", "twice"),
        ("(none)", "(some)", "does not match"),
        ("[ 3 ]", "[ 2 ]", "3 are listed"),
        ("| Rain", "| Snow", "`Snow`"),
        ("( Rain ) { table", "( Rain | Wet ) { default", "cycle"),
        ("discrete [ 2 ]", "continuous", "line 2"),
        ("0.4;\n}", "0.4;", "ends inside a block"),
    ],
)
def test_a_faulty_network_file(tmp_path, old, new, cause):
    (tmp_path / "a.bif").write_text(LAWN.replace(old, new))
    assert cause in refused('network "a.bif"', tmp_path).message


def test_default_rows_count_towards_the_size_of_a_network(tmp_path):
    values = ", ".join(map(str, range(200)))
    variables = "".join(f"variable {name} {{ type discrete [200] {{ {values} }} }}" for name in "ABC")
    (tmp_path / "a.bif").write_text(f"{variables} probability (A | B, C) {{ default {'0.005 ' * 200}; }}")
    assert "limit of 2,000,000" in refused('network "a.bif"', tmp_path).message


def test_only_files_beneath_the_folder_or_the_working_directory(tmp_path, monkeypatch):
    folder, working, outside = (tmp_path / name for name in ("problem", "working", "outside"))
    for place in (folder, working, outside):
        place.mkdir()
        (place / "a.csv").write_text(PETS)
    (folder / "link.csv").symlink_to(outside / "a.csv")
    (folder / "latin.csv").write_bytes("Tier\nBär\n".encode("latin-1"))
    monkeypatch.chdir(working)
    assert stated('data "../working/a.csv"', folder)[0].rows == stated('data "a.csv"', folder)[0].rows
    for name in ("../outside/a.csv", "../outside/missing.csv", "link.csv", outside / "a.csv"):
        assert "lies outside" in refused(f'data "{name}"', folder).message
    assert "no file" in refused('data "b.csv"', folder).message
    assert "UTF-8" in refused('data "latin.csv"', folder).message

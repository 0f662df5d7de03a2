"""The grammars, and the cache of their tables."""

import pytest

from symprob.syntax import parsers


@pytest.mark.parametrize(("name", "options"), [("language", {"lexer": "basic"}), ("bif", {})])
def test_no_conflicts(name, options):
    assert parsers.build(name, strict=True, **options).rules


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(parsers, "user_cache_path", lambda name: tmp_path / "cache" / name)
    return lambda: len(parsers.parser.__wrapped__("bif").parse("network a { }").children)


def test_tables_are_kept_and_survive_damage(load, tmp_path):
    assert load() == 1
    (tables,) = (tmp_path / "cache" / "symprob").iterdir()
    saved = tables.read_bytes()
    assert load() == 1 and tables.read_bytes() == saved
    tables.write_bytes(saved[:500])
    assert load() == 1


def test_a_cache_folder_that_cannot_be_made(load, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert load() == 1

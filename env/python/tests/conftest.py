import subprocess

import pytest

# Names that a spreadsheet would take for formulas, and that CSV must quote.
SPEC = """
seed = 3
steps = true
labels = true
measures = true

[[puzzles]]
preset = "tiles-3x3"
count = 12

[[puzzles]]
preset = "tidy-5"
count = 12

[[puzzles]]
name = "=own, \\"levels\\""
file = "levels.csv"

[[agents]]
kind = "exact"

[[agents]]
kind = "random"
name = "@chance"
max_steps = 25

[[agents]]
kind = "player"
skill = "novice"
repeats = 2
"""
LEVELS = """id,puzzle
first,ABB/BAAA/B/-
-2,jar mug mug/mug jar jar jar/mug/-
lost,ABAB/BABA
é,CFAD/DFGA/ECAD/CBFD/EBGE/BFCB/EGAG/-/-
"""


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="add new names to promised.txt")


@pytest.fixture(scope="session")
def command():
    """Runs the parlab program, and returns what it prints."""

    def run(*arguments):
        done = subprocess.run(["parlab", *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def run(command, tmp_path_factory):
    """The folder of a small finished run of both games, with labelled steps."""
    folder = tmp_path_factory.mktemp("run")
    (folder / "spec.toml").write_text(SPEC, encoding="utf-8")
    (folder / "levels.csv").write_text(LEVELS, encoding="utf-8")
    command("run", folder / "spec.toml", "--out", folder / "out")
    return folder / "out"

import re
import subprocess
from pathlib import Path

import pytest

import parlab

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("page", ["python.md", "search.md", "text-task.md"])
def test_the_manuals_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / page).read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert examples
    names = {}
    for number, example in enumerate(examples, 1):
        exec(compile(example, f"example {number} of {page}", "exec"), names)


def test_the_walk_through_loads_its_dataset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "export-a-dataset.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    names = {}
    for language, block in blocks:
        if language == "sh":
            subprocess.run(["sh", "-ec", block], check=True)
        else:
            exec(block, names)
    assert len(names["x"]) == len(names["y"]) > 10_000


def test_the_manual_names_every_option():
    text = (DOCS / "python.md").read_text(encoding="utf-8")
    assert [name for name in parlab.Options.__annotations__ if f"`{name}`" not in text] == []

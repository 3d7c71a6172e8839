import re
from pathlib import Path

import parlab

MANUAL = (Path(__file__).parents[3] / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_manuals_examples_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^```python\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    assert examples
    names = {}
    for number, example in enumerate(examples, 1):
        exec(compile(example, f"example {number} of python.md", "exec"), names)


def test_the_manual_names_every_option():
    assert [name for name in parlab.Options.__annotations__ if f"`{name}`" not in MANUAL] == []

"""Follows the how-to for a rule in docs/extending.md, in a copy of the project."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import scene
from tests.support.manual import code_blocks, how_to

ROOT = Path(__file__).parents[2]


def test_a_rule_takes_one_file_one_line_and_one_test(tmp_path):
    def python(*words):
        own = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run([sys.executable, *words], env=own, capture_output=True, text=True)

    rule, cases = code_blocks(how_to("A rule"))
    for folder in ("planner", "tests", "docs", "benchmarks"):
        shutil.copytree(ROOT / folder, folder)
    shutil.copy(ROOT / "pyproject.toml", ".")

    Path("planner/rules/compact.py").write_text(rule)
    registry = Path("planner/rules/__init__.py")
    registry.write_text(registry.read_text().replace("_NAMES = (\n", '_NAMES = (\n"compact",\n'))
    tests = ("-m", "pytest", "-q", "tests/rules/test_rules.py")
    assert "compact needs a passing and a failing row" in python(*tests, "-k", "every_rule").stdout

    with Path("tests/support/rule_cases.py").open("a") as file:
        file.write(cases)
    python("-m", "docs.generate")
    assert "| `within` | required | The most time. |" in Path("docs/rules.md").read_text(encoding="utf-8")
    ran = python(*tests, "tests/solver/test_agreement.py", "-k", "compact or every_rule or reference")
    assert "10 passed" in ran.stdout and ran.returncode == 0, ran.stdout

    promise = "commitments: {p: {rule: compact, activities: [b, c], within: 3h}}"
    Path("event.yaml").write_text(json.dumps(scene.event(promise)))
    [change] = json.loads(python("-m", "planner", "plan", "event.yaml", "--json").stdout)["plans"][0][
        "changes"
    ]
    assert (change["activity"] in "bc", change["points"]) == (True, 120 + 30)

"""Write docs/schemas again: `python -m tests.trust.regenerate`.

With --fixtures, also the stored-format samples. Once a format is released, its sample must never change.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from planner.api import files, trust
from planner.api.inputs import load
from planner.checker import review
from planner.ledger import Ledger
from planner.ledger.plans import Origin, record_plan
from tests.trust.desk import Desk, new_key

SCHEMAS = Path(__file__).parents[2] / "docs" / "schemas"
FORMATS = Path(__file__).parent / "formats"
MAKERS = {"plan": trust.plan_schema, "approval": trust.approval_schema, "receipt": trust.receipt_schema}


def write_schemas():
    SCHEMAS.mkdir(parents=True, exist_ok=True)
    written_by_people = {"commitments": files.commitments_schema, "scenario": files.scenario_schema}
    for name, make in (MAKERS | written_by_people).items():
        (SCHEMAS / f"{name}.schema.json").write_text(json.dumps(make(), indent=1) + "\n")


def write_fixtures(folder):
    os.environ["LOGNAME"] = "requester"
    desk, state, now = Desk(folder), folder / "kept", datetime(2021, 1, 1, tzinfo=UTC)
    desk.event["approvers"]["ana"]["ssh_key"] = new_key(folder / "key")
    desk.save()
    repair = desk.plan().document.repair
    plan = review(load(desk.scenario_path, state=state).situation, repair)
    record_plan(Ledger(state, now), plan, Origin())  # without files, so that no path is stored
    for old in FORMATS.iterdir():
        old.unlink()
    file = trust.save_plan(plan, FORMATS / "plan.json", state=state).file
    signed = trust.approve(
        file, "ana", max_extra=100, key=folder / "key", output=FORMATS / "approval.json", now=now
    )
    trust.approve(signed.file, state=state, now=now)
    shutil.copy(trust.apply(plan, state=state, now=now).directory / "receipt.json", FORMATS)
    trust.bundle(plan, FORMATS / "bundle.json", state=state)
    shutil.copy(state / "head.json", FORMATS)
    with closing(sqlite3.connect(state / "ledger.sqlite")) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        dump = [*connection.iterdump(), f"PRAGMA user_version = {version};\n"]
    (FORMATS / "ledger.sql").write_text("\n".join(dump))


if __name__ == "__main__":
    write_schemas()
    if "--fixtures" in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            write_fixtures(Path(scratch))

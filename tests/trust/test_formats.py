"""What was stored by an earlier run still opens, and the shipped schemas describe it."""

import json
import shutil
import sqlite3
from contextlib import closing

import jsonschema
import pytest

from planner.api import trust
from planner.api.exchange import read_document
from planner.api.signing import signature_objection
from planner.ledger.receipts import Receipt
from planner.ledger.statements import Signed
from tests.trust.regenerate import FORMATS, MAKERS, SCHEMAS


@pytest.mark.parametrize("name", MAKERS)
def test_the_shipped_schema_is_current_and_fits_a_real_file(name):
    schema, sample = (
        json.loads(path.read_text()) for path in (SCHEMAS / f"{name}.schema.json", FORMATS / f"{name}.json")
    )
    assert schema == MAKERS[name](), "run: python -m tests.trust.regenerate"
    jsonschema.validate(sample, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**sample, "version": 2}, schema)


def test_a_stored_plan_keeps_its_hash_and_its_approval_its_signature():
    plan, signed = trust.show(FORMATS / "plan.json"), read_document(FORMATS / "approval.json", Signed)
    assert (plan.verdict, plan.hash) == ("REQUIRES_APPROVAL", signed.statement.subject)
    assert signature_objection(signed, plan.need.policy) is None


def test_a_stored_ledger_gives_back_its_files_and_receipt(tmp_path):
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as connection:
        connection.executescript((FORMATS / "ledger.sql").read_text())
    shutil.copy(FORMATS / "head.json", tmp_path)
    receipt = read_document(FORMATS / "receipt.json", Receipt)
    assert trust.apply(receipt.plan_hash, restore=True, state=tmp_path).receipt == receipt
    assert trust.verify(FORMATS / "receipt.json", state=tmp_path).ok


def test_a_stored_bundle_verifies():
    assert trust.verify(FORMATS / "bundle.json").ok

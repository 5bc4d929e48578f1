"""The bytes that are hashed: RFC 8785 JSON."""

import hashlib
import json
from contextlib import suppress
from typing import Any

import rfc8785
from pydantic import BaseModel


def data_of(model: BaseModel, exclude: dict[str, set[str]] | None = None) -> Any:
    """A model as JSON data. Defaults stay out, so a later version's new keys leave old hashes alone."""
    return model.model_dump(mode="json", exclude_defaults=True, exclude=exclude)


def _is_plain(data: Any) -> bool:
    """Whether `json` writes it as the RFC does. They differ on floats, huge numbers and some keys' order."""
    values = [data]
    for each in values:
        if (kind := type(each)) is str:
            continue
        if kind is dict:
            keys = "".join(each)
            if not keys.isascii() and max(keys) > "\uffff":
                return False
            values += each.values()
        elif kind is list:
            values += each
        elif not (each is None or kind is bool or (kind is int and abs(each) < 2**53)):
            return False
    return True


def canonical(value: Any) -> bytes:
    data = data_of(value) if isinstance(value, BaseModel) else value
    with suppress(TypeError, UnicodeEncodeError):  # `rfc8785` says what is wrong.
        # With `rfc8785` alone, a `plan` on FOSDEM takes 0.83 s of CPU time instead of 0.78 s.
        if _is_plain(data):
            return json.dumps(data, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()
    return rfc8785.dumps(data)


def digest(value: Any) -> str:
    """SHA-256 of bytes as they are, or of a model's or JSON value's canonical bytes."""
    return hashlib.sha256(value if isinstance(value, bytes) else canonical(value)).hexdigest()

"""The bytes that are hashed: RFC 8785 JSON."""

import hashlib
from typing import Any

import rfc8785
from pydantic import BaseModel


def data_of(model: BaseModel) -> Any:
    """A model as JSON data. Defaults stay out, so a later version's new keys leave old hashes alone."""
    return model.model_dump(mode="json", exclude_defaults=True)


def canonical(value: Any) -> bytes:
    return rfc8785.dumps(data_of(value) if isinstance(value, BaseModel) else value)


def digest(value: Any) -> str:
    """SHA-256 of bytes as they are, or of a model's or JSON value's canonical bytes."""
    return hashlib.sha256(value if isinstance(value, bytes) else canonical(value)).hexdigest()

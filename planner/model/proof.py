"""The evidence that a promise needs before it may be called kept."""

import re
from functools import cache, reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from planner.model.base import BuiltOnUse, Frozen, Id, Ids

_REPOSITORY = re.compile(r"[A-Za-z0-9][\w.-]{0,99}/(?!\.\.?$)[\w.-]{1,100}", re.ASCII)


def repository_name(text: str) -> str:
    if not _REPOSITORY.fullmatch(text):
        raise ValueError(f'"{text}" is not a repository. Write OWNER/REPO, such as acme/checkin')
    return text


Repository = Annotated[str, AfterValidator(repository_name)]
Number = Annotated[
    int,
    Field(ge=1, lt=2**31),
    BeforeValidator(lambda value: value.removeprefix("#") if isinstance(value, str) else value),
]


class Merged(Frozen):
    """A pull request is merged."""

    github: Repository
    pull: Number | None = None
    """Leave it out if the work has not begun, and name it later with `assess --pull`."""
    into: Id | None = None
    """The branch that it must be merged into. Default: any."""
    recorded: bool = False
    """Read GitHub's replies from a recording, never from the server."""


class Checks(Frozen):
    """The pull request's checks succeeded."""

    required: Ids = ()
    """Their names. Default: all that ran."""
    apps: Ids = ()
    """The GitHub apps whose checks count, by slug. Default: any, and commit statuses."""
    commit: Literal["head", "merge"] = "head"
    """The commit that they ran on."""


class Deployed(Frozen):
    """The newest deployment succeeded and contains the merge."""

    environment: Id = "production"
    task: Id | None = None
    """The deployment's task. Default: deploy."""
    job: Ids | None = None
    """The GitHub Actions jobs that deploy. Default: one whose name starts with "deploy"."""


class Sealed(Frozen):
    """Checks that were sealed before the work pass after it."""


class Reviewed(Frozen):
    """Someone other than the author reviews the work before it is accepted."""

    by: Ids = ()
    """Who may. Default: anyone else."""


class Attested(Frozen):
    """A person vouches for it, with a source."""

    attested_by: Ids
    """Who may."""


Requirement = Merged | Checks | Deployed | Sealed | Reviewed | Attested
KINDS: dict[str, type[Requirement]] = {
    "merged": Merged,
    "checks": Checks,
    "deployed": Deployed,
    "sealed": Sealed,
    "review": Reviewed,
}


@cache
def _reader(kind: Any) -> TypeAdapter[dict[str, Requirement]]:
    # Reading a mapping of one puts the item's name in the place of each error.
    return TypeAdapter(dict[Id, kind])


def _item(name: str, fields: Any) -> dict[str, Requirement]:
    fields = {} if fields is None or fields == "" else fields
    if isinstance(fields, Attested) or (isinstance(fields, dict) and "attested_by" in fields):
        return _reader(Attested).validate_python({name: fields})
    if name not in KINDS:
        raise ValueError(
            f'"{name}" is not a kind of proof. Write one of {", ".join(KINDS)}, '
            f"or say who vouches for it: {name}: {{attested_by: [NAME]}}"
        )
    return _reader(KINDS[name]).validate_python({name: fields})


def _read(value: Any) -> dict[str, Requirement]:
    if not isinstance(value, dict):
        raise ValueError("write a mapping, such as {merged: {github: acme/checkin, pull: 42}, checks: {}}")
    proof: dict[str, Requirement] = {}
    errors: list[Any] = []
    for name, fields in value.items():
        try:
            proof |= _item(name, fields)
        except ValidationError as error:
            errors += error.errors()
        except ValueError as error:
            errors.append({"type": "value_error", "loc": (name,), "input": fields, "ctx": {"error": error}})
    if errors:
        raise ValidationError.from_exception_data("proof", errors)
    for name, item in proof.items():
        if isinstance(item, Checks | Deployed) and not isinstance(proof.get("merged"), Merged):
            raise ValueError(f"{name} needs a pull request. Add merged: {{github: OWNER/REPO, pull: NUMBER}}")
        if isinstance(item, Attested) and not item.attested_by:
            raise ValueError(f"nobody can vouch for {name}. List at least one name in attested_by")
    if proof and all(isinstance(item, Reviewed) for item in proof.values()):
        raise ValueError("a review needs evidence to look at. Add another kind of proof")
    # One order, however the file or the ledger lists them.
    return {name: proof[name] for name in (*KINDS, *sorted(proof)) if name in proof}


if TYPE_CHECKING:
    _Item = Requirement
else:  # Every rule has a `proof`, and would otherwise build all six models again.
    _Item = reduce(or_, (Annotated[each, BuiltOnUse] for each in get_args(Requirement)))
Proof = Annotated[dict[str, _Item], BeforeValidator(_read)]

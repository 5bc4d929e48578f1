"""GitHub's replies, live or recorded, and the parts of them that are read."""

import json
import os
import time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StrictBool, ValidationError

from planner.delivery.evidence import Defect
from planner.errors import BadInput, Mistake, PlannerError
from planner.model.base import Frozen
from planner.model.reading import parse_json, read_text

if TYPE_CHECKING:
    from planner.integrations.http import Server

LARGEST_RECORDING = 64 * 2**20
API = "https://api.github.com"
# Later versions drop merge_commit_sha.
HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
PAGE, MOST_PAGES = 100, 200
_REFUSALS = {
    401: "GitHub refused the token in GITHUB_TOKEN",
    403: "GitHub denied access; the token may lack a read permission",
    404: "GitHub has no such thing, or GITHUB_TOKEN may not see it",
    410: "it was deleted on GitHub",
}


class NoAnswer(PlannerError):
    """GitHub said neither yes nor no."""

    def __init__(self, cause: str, defect: Defect | None = None) -> None:
        super().__init__(cause)
        self.defect = defect


Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{7,64}$")]
Words = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]
Link = Annotated[
    Words | None, AfterValidator(lambda url: url if url and url.startswith(("https://", "http://")) else None)
]


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class User(Reply):
    login: Words


class Branch(Reply):
    sha: Sha
    ref: Words = ""


class Pull(Reply):
    number: int
    html_url: Link = None
    title: Words = ""
    state: Words
    merged: StrictBool
    merged_at: Words | None = None
    merge_commit_sha: Sha | None = None
    head: Branch
    base: Branch | None = None
    user: User | None = None


class App(Reply):
    slug: Words = ""


class Suite(Reply):
    id: int


class CheckRun(Reply):
    id: int
    name: Words
    head_sha: Sha
    status: Words
    conclusion: Words | None = None
    completed_at: Words | None = None
    html_url: Link = None
    app: App | None = None
    check_suite: Suite | None = None


class CheckRuns(Reply):
    total_count: int
    check_runs: list[CheckRun]


class Status(Reply):
    id: int
    context: Words
    state: Words
    target_url: Link = None
    updated_at: Words | None = None


class Statuses(Reply):
    total_count: int
    statuses: list[Status]


class WorkflowRun(Reply):
    workflow_id: int
    event: Words
    check_suite_id: int | None = None


class WorkflowRuns(Reply):
    workflow_runs: list[WorkflowRun]


class Deployment(Reply):
    id: int
    sha: Sha
    environment: Words
    created_at: AwareDatetime


class Deployments(Reply):
    items: list[Deployment]


class DeploymentStatus(Reply):
    id: int
    state: Words
    created_at: AwareDatetime
    url: Link = None
    log_url: Link = None
    target_url: Link = None


class DeploymentStatuses(Reply):
    items: list[DeploymentStatus]


class Comparison(Reply):
    status: Words


class Issue(Reply):
    number: int
    title: Words
    body: Words | None = None
    html_url: Link = None
    pull_request: Any = None


Shape = TypeVar("Shape", bound=Reply)


class Source(Protocol):
    @property
    def recorded(self) -> bool: ...

    def fetch(self, path: str, listing: str | None, params: dict[str, str]) -> Any:
        """The JSON at a path. With `listing`, that key holds the items of every page."""


def read(source: Source, path: str, shape: type[Shape], listing: str | None = None, **params: str) -> Shape:
    try:
        return shape.model_validate(source.fetch(path, listing, params))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the reply"
        raise NoAnswer(f"the reply for {path} is malformed at {place}: {first['msg']}", "malformed") from None


def _keyed(data: Any, listing: str | None) -> Any:
    return {listing: data} if listing and isinstance(data, list) else data


class Live:
    """The server at GITHUB_API_URL. Each reply is fetched once, so that promises are judged on one view."""

    recorded = False

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}
        self._silent: str | None = None

    def fetch(self, path: str, listing: str | None, params: dict[str, str]) -> Any:
        from planner.integrations.http import Unreachable

        key = json.dumps([path, params])
        if key not in self._known:
            if self._silent:
                raise NoAnswer(self._silent)
            started = time.monotonic()
            try:
                self._known[key] = self._pages(path, listing, params)
            except Unreachable as error:
                # A server that hangs would otherwise be waited for once for every promise.
                if "_server" in vars(self) and time.monotonic() - started >= self._server.timeout:
                    self._silent = str(error)
                raise NoAnswer(str(error)) from None
        return self._known[key]

    def _pages(self, path: str, listing: str | None, params: dict[str, str]) -> Any:
        link, asked, items = path, {**params, **({"per_page": str(PAGE)} if listing else {})}, []
        for _ in range(MOST_PAGES):
            reply = self._server.get(link, **asked)
            if reply.status_code != 200:
                cause = _REFUSALS.get(reply.status_code, "GitHub refused the request")
                raise NoAnswer(f"{cause} (HTTP {reply.status_code} for {path})")
            page = _keyed(self._server.json(reply), listing)
            if not (listing and isinstance(page, dict) and isinstance(page.get(listing), list)):
                return page
            items += page[listing]
            if "next" not in reply.links:
                return {**page, listing: items}
            link, asked = reply.links["next"]["url"], {}
        raise NoAnswer(f"{path} has more than {MOST_PAGES} pages")

    @cached_property
    def _server(self) -> "Server":
        from planner.integrations.http import Server

        return Server(os.environ.get("GITHUB_API_URL") or API, os.environ.get("GITHUB_TOKEN"), HEADERS)

    def close(self) -> None:
        if "_server" in vars(self):
            self._server.__exit__(None, None, None)


class Recording(Frozen):
    """Replies saved earlier, by path, with the pages of a listing joined."""

    version: Literal[1]
    note: str | None = None
    replies: dict[str, Any]

    @property
    def recorded(self) -> bool:
        return True

    def fetch(self, path: str, listing: str | None, params: dict[str, str]) -> Any:
        if path not in self.replies:
            raise NoAnswer(f"the recording has no reply for {path}", "missing")
        return _keyed(self.replies[path], listing)


def load_recording(path: Path) -> Recording:
    form = 'A recording is JSON: {"version": 1, "replies": {PATH: REPLY}}'
    try:
        return Recording.model_validate(parse_json(read_text(path, LARGEST_RECORDING), str(path), form))
    except ValidationError as error:
        first = error.errors()[0]
        fault = ": ".join((*map(str, first["loc"]), first["msg"]))
        raise BadInput(Mistake(f"{fault}. {form}", str(path))) from None

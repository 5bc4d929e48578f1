"""A GitHub on loopback, with one repository and one pull request that a test can change."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.delivery import github_shapes as shapes

BASE = "/repos/acme/checkin"


def sha(word):
    return hashlib.sha1(word.encode()).hexdigest()


HEAD, MERGE, LATER = sha("head"), sha("merge"), sha("later")


class GitHub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.head, self.merge, self.state, self.merged = HEAD, MERGE, "closed", True
        self.runs, self.statuses, self.workflows, self.deployments, self.issues = [], [], {}, [], {}
        self.relation = "ahead"
        self.mishaps = {}
        """By part of an address: (status, headers), a function that alters the reply, or "hang"."""
        self.requests, self.replies = [], []
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    def check(self, name, conclusion="success", suite=1, app="github-actions"):
        self.runs.append((len(self.runs) + 1, name, conclusion, suite, app))

    def green(self, count):
        for index in range(count):
            self.check(f"job-{index}")

    def deploy(self, commit=MERGE, *states, day=1, environment="production"):
        self.deployments.append((len(self.deployments) + 1, commit, environment, day, states or ("success",)))

    def answer(self, parts, query):
        """The path as the OpenAPI document names it, and the reply; for a listing, also its key and items."""
        match parts:
            case ["pulls", "42"]:
                return "pulls/{pull_number}", shapes.pull(self.head, self.merge, self.state, self.merged)
            case ["commits", commit, "check-runs"]:
                runs = [shapes.check_run(commit, *run) for run in self.runs]
                return "commits/{ref}/check-runs", {"total_count": len(runs)}, "check_runs", runs
            case ["commits", commit, "status"]:
                items = [shapes.status(at, *each) for at, each in enumerate(self.statuses)]
                return "commits/{ref}/status", shapes.combined(commit, len(items)), "statuses", items
            case ["actions", "runs"]:
                items = [shapes.workflow_run(query["head_sha"], *each) for each in self.workflows.items()]
                return "actions/runs", {"total_count": len(items)}, "workflow_runs", items
            case ["deployments"]:
                there = [each[:4] for each in self.deployments if each[2] == query["environment"]]
                return "deployments", None, None, [shapes.deployment(*each) for each in there]
            case ["deployments", number, "statuses"]:
                states = self.deployments[int(number) - 1][4]
                items = [shapes.deployment_status(number, at, state) for at, state in enumerate(states)]
                return "deployments/{deployment_id}/statuses", None, None, items
            case ["compare", commits]:
                return "compare/{basehead}", shapes.comparison(commits[:40], self.relation)
            case ["issues", number] if int(number) in self.issues:
                return "issues/{issue_number}", shapes.issue(int(number)) | self.issues[int(number)]
        return None, None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        query, headers = dict(parse_qsl(url.query)), {}
        server.requests.append((self.path, dict(self.headers)))
        mishap = next((each for part, each in server.mishaps.items() if part in self.path), None)
        if mishap == "hang":
            server.released.wait(5)
            return
        name, reply, *listing = server.answer(url.path.removeprefix(BASE + "/").split("/"), query)
        if isinstance(mishap, tuple) or name is None:
            status, headers = mishap or (404, {})
            server.replies.append((None, {}, {"message": "No"}))
            self.reply(status, {"message": "No"}, headers)
            return
        if listing:
            (key, items), page, size = (
                listing,
                int(query.get("page", 1)),
                min(int(query.get("per_page", 30)), 100),
            )
            shown = items[(page - 1) * size : page * size]
            reply = reply | {key: shown} if key else shown
            if page * size < len(items):
                headers["Link"] = (
                    f'<{server.url}{url.path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
                )
        server.replies.append((name, query, reply))
        self.reply(200, mishap(reply) if mishap else reply, headers)

    def reply(self, status, data, headers):
        content = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(status)
        for name, value in {
            "Content-Length": len(content),
            "Content-Type": "application/json",
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self):
        self.server.requests.append(("WRITE", {}))
        self.reply(405, {"message": "No"}, {})

    do_PUT = do_PATCH = do_DELETE = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    """A server in place of the real one. Nothing may write to it."""
    server = GitHub()
    monkeypatch.setenv("GITHUB_API_URL", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    yield server
    server.stop()
    assert all(path != "WRITE" for path, _ in server.requests)

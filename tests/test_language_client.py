"""The ways of real language servers, played on the loopback address."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from debara_blender.errors import DebaraError
from debara_blender.language import is_local, propose_lists

KEY = "sk-proj-abcdefgh1234wxyz"
LIST = "1 sofa, 1 coffee table"


def completion(content, finish_reason="stop", **more):
    return json.dumps({"choices": [{"message": {"content": content, **more}, "finish_reason": finish_reason}]})


class Strict(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.paths.append(self.path)
        status, reply = self.server.reply
        if body.keys() & {"max_tokens", "temperature"}:
            status, reply = 400, "Unsupported parameter"
        if "urllib" in self.headers["User-Agent"]:
            status, reply = 403, "Unwelcome client"
        self.send_response(status)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Strict) as server:
        server.paths, server.reply = [], (200, completion(LIST))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def ask(server, host="127.0.0.1"):
    return propose_lists(f"http://{host}:{server.server_port}/v1", "model", KEY, "cosy", "A living room", 20)


@pytest.mark.parametrize(
    "content",
    [
        LIST,
        f"<think>2 desks, 2 plants</think>\n{LIST}",
        f"2 desks, 2 plants</think>{LIST}",
        f"{LIST}\n<think>2 desks, 2 plants",
        [{"type": "thinking", "thinking": "2 desks, 2 plants"}, {"type": "text", "text": LIST}],
    ],
)
def test_a_strict_server_answers_and_thoughts_are_not_furniture(server, content):
    server.reply = 200, completion(content)
    assert ask(server) == [["coffee_table", "sofa"]]


@pytest.mark.parametrize(
    ("status", "reply", "shown"),
    [
        (200, completion("<think>2 desks, 2 plants"), "used up its reply on thinking"),
        (200, completion(None, "length"), "used up its reply on thinking"),
        (200, completion(None, refusal="Not that"), "refused: Not that"),
        (200, '{"error": "Unexpected endpoint"}', "not a chat completion: Unexpected endpoint"),
        (429, '{"error": {"message": "Quota\\nexceeded."}}', r"HTTP 429\): Quota exceeded$"),
        (400, '[{"error": {"message": "Bad model"}}]', "Bad model"),
        (422, '{"detail": [{"msg": "Field required"}]}', "Field required"),
        (404, "404 page not found", "404 page not found"),
        (502, "<html>Bad gateway</html>", "Check its address"),
        (500, '{"error": [[], 3]}', "Check its address"),
        (401, json.dumps({"error": f"Wrong key: '{KEY}', sorry"}), "Wrong key: <key> sorry"),
        (401, "Incorrect key sk-proj-****wxyz or ...wxyz", "Incorrect key <key> or <key>$"),
        (401, "x" * 290 + f" {KEY} " + "y" * 9999, "x <key> y{1,9}$"),
    ],
    ids=range(13),
)
def test_the_reason_is_shown_and_never_the_key(server, status, reply, shown):
    server.reply = status, reply
    with pytest.raises(DebaraError, match=shown) as caught:
        ask(server)
    assert "sk-p" not in str(caught.value) and "wxyz" not in str(caught.value)


def test_only_a_distant_request_goes_through_the_proxy(server, monkeypatch):
    """The server is its own proxy, and a request to a proxy names the whole address."""
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    for host in ("127.0.0.1", "localhost", "models.invalid"):
        ask(server, host)
    assert [path.startswith("http://") for path in server.paths] == [False, False, True]


def test_which_hosts_are_local():
    assert all(map(is_local, ["::1", "0.0.0.0", "192.168.1.20", "10.0.0.5", "render-box", "mac.local", "localhost."]))
    assert not any(map(is_local, ["api.example.com", "localhost.example.com", "8.8.8.8"]))

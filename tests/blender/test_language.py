"""The language model, played by a server on the loopback address."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import bpy
import pytest
from scene_support import active, exported, ops, snapshot
from support import BOX, assert_usable

from samples.modelling import add_room

KEY = "sk-not-for-blend-files"


def completion(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]})


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            (self.path, self.headers["Authorization"], self.rfile.read(int(self.headers["Content-Length"])))
        )
        if self.server.reply is None:
            self.server.done.wait(20)
            return
        status, body = self.server.reply
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(empty_scene):
    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.requests, server.done = [], threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    preferences = bpy.context.preferences
    addon = preferences.addons.new()
    addon.module, preferences.system.use_online_access = "debara_blender", True
    server.settings = addon.preferences
    assert not server.settings.use_language_model
    server.settings.use_language_model, server.settings.key = True, KEY
    server.settings.url = f"http://127.0.0.1:{server.server_port}/v1"
    add_room(BOX)
    yield server
    preferences.addons.remove(addon)
    server.done.set()
    server.shutdown()
    server.server_close()


def test_the_best_scored_list_is_furnished_and_the_key_stays_out_of_the_file(server, tmp_path):
    server.reply = completion(
        "Sure!\n1. 1 double bed, 2 nightstands, 1 wardrobe\n"
        "2. desk, office chair, __import__('os'), 99 plants\n3. 2 dragons"
    )
    ops.ask_language_model(text="a calm guest room")
    ((path, authorization, body),) = server.requests
    assert (path, authorization, b"a calm guest room" in body) == ("/v1/chat/completions", f"Bearer {KEY}", True)
    best, other = active().debara.scored_lists
    assert best.score <= other.score
    assert all(piece.kind.label.lower() in best.name for piece in exported().pieces)
    assert "12 plant" in best.name + other.name
    assert_usable(BOX, exported().pieces)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), compress=False)
    assert KEY.encode() not in (tmp_path / "a.blend").read_bytes()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(""), "named no furniture"),
        (completion(None), "named no furniture"),
        ((200, "<html>"), "not a chat completion"),
        ((500, ""), "HTTP 500"),
        ((404, '{"error": {"message": "model x not found"}}'), r"HTTP 404\): model x not found"),
        ((302, ""), "HTTP 302"),
        (None, "did not answer|cannot be reached"),
    ],
)
def test_a_bad_slow_or_empty_reply_changes_nothing(server, reply, cause):
    server.reply, server.settings.patience, before = reply, 60 if reply else 2, snapshot()
    with pytest.raises(RuntimeError, match=cause):
        ops.ask_language_model(text="anything")
    assert snapshot() == before


def test_nothing_is_sent_while_it_is_off_or_blender_is_offline(server):
    bpy.context.preferences.system.use_online_access = False
    with pytest.raises(RuntimeError, match="Online access is off"):
        ops.ask_language_model()
    server.settings.use_language_model = False
    with pytest.raises(RuntimeError, match="Turn on"):
        ops.ask_language_model()
    assert not server.requests

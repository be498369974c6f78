import json
import subprocess
import sys

import pytest

from debara_blender.cli import main

FLOOR = [[0, 0], [4, 0], [4, 3.5], [0, 3.5]]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, room=None):
        if room is not None:
            (tmp_path / "in.json").write_text(room if isinstance(room, str) else json.dumps(room))
        return main(line.split())

    return run


def test_unknown_keys_and_order_survive_all_three_commands(run, tmp_path):
    room = {"id": "a", "note": [1], "floor": FLOOR, "objects": [{"category": "Desk", "sku": 7}, {"category": "couch"}]}
    assert run("generate in.json -o out.json --seed 3 --device cpu --plot plan.png", room) == 0
    assert (tmp_path / "plan.png").read_bytes().startswith(b"\x89PNG")
    assert run("rearrange out.json -o out.json --strength 0.5") == 0
    assert run("complete out.json -o out.json") == 0
    result = json.loads((tmp_path / "out.json").read_text())
    assert (result["note"], result["objects"][0]["sku"], result["problems"]) == ([1], 7, [])
    assert [piece["category"] for piece in result["objects"][:2]] == ["desk", "sofa"]
    assert len(result["objects"]) > 2
    assert all("position" in piece for piece in result["objects"])
    assert result["seconds"] > 0


def test_a_piece_that_cannot_fit_gives_status_1_and_the_output(run, tmp_path):
    objects = [{"category": "desk"}, {"category": "sofa", "size": [9, 1, 1], "position": [1, 1, 0]}]
    assert run("generate in.json -o out.json", {"floor": FLOOR, "objects": objects}) == 1
    result = json.loads((tmp_path / "out.json").read_text())
    assert ["position" in piece for piece in result["objects"]] == [True, False]
    assert result["problems"] == ["Sofa is larger than the room."]


@pytest.mark.parametrize(
    ("line", "room", "cause"),
    [
        ("generate absent.json", None, "Cannot read"),
        ("generate in.json", "{broken", "line 1"),
        ("generate in.json", "[" * 100_000, "nested"),
        ("generate in.json", '{"floor": 1, "note": ' + "[" * 70 + "]" * 70 + "}", "nested more than 64"),
        ("generate in.json", '{"floor": [[0, 0], [4, 0], [Infinity, 3]]}', "finite"),
        ("generate in.json", {"floor": [[0, 0], [4, 3], [4, 0], [0, 3]]}, "must not cross"),
        ("generate in.json", {"floor": [[0, 0], [4000, 0], [0, 3000]]}, "in metres"),
        ("generate in.json", {"floor": FLOOR * 501}, "the limit is 2000"),
        ("generate in.json", {"floor": FLOOR, "objects": [{"category": "bin"}] * 101}, "the limit is 100"),
        ("generate in.json", {"floor": FLOOR, "objects": [{"category": "bin", "size": [1, -1, 1]}]}, "positive"),
        ("generate in.json --plot .", {"floor": FLOOR, "room_type": "office"}, "it is a folder"),
        ("generate in.json", "", "holds no room"),
        ("generate in.json", {"floor": FLOOR}, "room_type"),
        ("generate in.json", {"floor": FLOOR, "objects": [{"category": "yacht"}]}, "Unknown category 'yacht'"),
        ("generate in.json --device tpu", {"floor": FLOOR}, "not available"),
        ("generate in.json --weights in.json", {"floor": FLOOR}, "damaged"),
        ("generate in.json --seed x", {"floor": FLOOR}, "whole number"),
        ("rearrange in.json", {"floor": FLOOR}, "nothing to rearrange"),
        ("rearrange in.json --strength 3", {"floor": FLOOR}, "0 to 1"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gives_status_2_one_line_and_leaves_the_output(run, tmp_path, capsys, line, room, cause):
    (tmp_path / "out.json").write_text("precious")
    assert run(f"{line} -o out.json", room) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert (tmp_path / "out.json").read_text() == "precious"


@pytest.mark.parametrize(("size", "cause"), [(2**29 + 1, "over 512 MB"), (2**25 + 1, "over 32 MB")])
def test_a_huge_file_is_refused(run, tmp_path, capsys, size, cause):
    with (tmp_path / "in.json").open("wb") as file:
        file.truncate(size)
    assert run("generate in.json -o out.json") == 2
    assert cause in capsys.readouterr().err


def test_a_room_as_people_write_it_gets_the_same_answer(run, tmp_path):
    clean = {"floor": FLOOR, "objects": [{"category": "double_bed"}, {"category": "nightstand"}]}
    typed = {"floor": [*FLOOR, FLOOR[0]], "objects": [{"category": "Double Bed"}, {"category": "bedside table"}]}
    (tmp_path / "typed.jsonl").write_bytes(f"\r\n{json.dumps(typed)}\r\n".encode("utf-8-sig"))
    assert run("generate in.json -o a.json", clean) == run("generate typed.jsonl -o b.json") == 0
    a, b = (json.loads((tmp_path / name).read_text())["objects"] for name in ("a.json", "b.json"))
    assert a == b


def test_corpus_train_and_evaluate(run, tmp_path, capsys):
    command = [
        sys.executable,
        "-m",
        "debara_blender.cli",
        "corpus",
        "-o",
        "rooms.jsonl",
        "--count",
        "4",
        "--room-type",
        "bathroom",
    ]
    subprocess.run(command, check=True, timeout=120)
    assert run("evaluate rooms.jsonl") == 0
    assert json.loads(capsys.readouterr().out)["rooms"] == 4

    with (tmp_path / "rooms.jsonl").open("a") as file:
        file.write('{"id": "bad", "floor": []}\n{broken\n')
        lost = {"category": "sofa", "size": [2, 1, 1], "position": [2000, 1500, 0]}
        file.write(json.dumps({"id": "mm", "floor": FLOOR, "objects": [lost]}))
    assert run("train rooms.jsonl -o a.safetensors --steps 1") == 0
    log = capsys.readouterr().err
    assert "Skipped rooms.jsonl, room 'bad'" in log
    assert "room 'mm': its sofa is far outside it" in log
    assert "Skipped rooms.jsonl, line 6: broken JSON" in log
    assert all((tmp_path / f"a.{name}.png").read_bytes().startswith(b"\x89PNG") for name in ("loss", "samples"))
    assert run("train rooms.jsonl -o a.safetensors --steps 1 --from a.safetensors --alone") == 0
    assert run("train rooms.jsonl -o b.safetensors --minutes 0.001 --from a.safetensors") == 0
    assert run(
        "generate in.json -o out.json --weights b.safetensors", {"floor": FLOOR, "objects": [{"category": "plant"}]}
    ) in (0, 1)
    assert run("train in.json -o c.safetensors --steps 1") == 2
    assert "holds no usable room" in capsys.readouterr().err
    assert not (tmp_path / "c.safetensors").exists()

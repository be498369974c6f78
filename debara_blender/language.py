"""Furniture lists from a language model on an OpenAI-compatible server. Its replies are data, and are not trusted.

It runs in a process of its own, so that Blender need not wait on the network.
"""

import json
import re
import urllib.error
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

from .child import Parent
from .errors import DebaraError
from .layout.catalogue import CATALOGUE
from .layout.words import parse_brief

LISTS = 4
MOST_OF_A_KIND, MOST_PIECES = 12, 60
MOST_BYTES = 1 << 20
# A small model copies an example in its instructions, but follows examples given as earlier turns.
_EXAMPLES = (
    ("user", "A dining room of 14 square metres. For a family of four."),
    ("assistant", "1 dining table, 4 dining chair, 1 sideboard\n1 dining table, 6 dining chair, 1 plant, 1 picture"),
    ("user", "A kids room of 10 square metres. For a child who reads."),
    ("assistant", "1 single bed, 1 nightstand, 2 bookshelf\n1 single bed, 1 desk, 1 office chair, 1 wardrobe, 1 rug"),
)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key to another server."""

    def redirect_request(self, *_: Any) -> None:
        return None


def propose_lists(url: str, model: str, key: str, description: str, room: str, seconds: float) -> list[list[str]]:
    if urlsplit(url).scheme not in ("http", "https"):
        raise DebaraError("The server's address must start with http:// or https://")
    names = ", ".join(kind.label.lower() for kind in CATALOGUE.values() if not kind.fixture)
    rules = (
        f"You choose furniture. Reply with up to {LISTS} different furniture lists for the room, "
        f"one list on each line, and nothing else. Use only these names: {names}."
    )
    turns = [("system", rules), *_EXAMPLES, ("user", f"{room}. {description}")]
    messages = [{"role": role, "content": content} for role, content in turns]
    body = json.dumps({"model": model, "messages": messages, "temperature": 0.7, "max_tokens": 600}).encode()
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    try:
        request = urllib.request.Request(f"{url.rstrip('/')}/chat/completions", body, headers)
        with urllib.request.build_opener(_NoRedirects).open(request, timeout=seconds) as response:
            raw = response.read(MOST_BYTES)
    except urllib.error.HTTPError as error:
        raise DebaraError(
            f"The language server refused (HTTP {error.code}). Check its address, model and key"
        ) from error
    except (OSError, HTTPException) as error:
        raise DebaraError(f"The language server cannot be reached ({getattr(error, 'reason', error)})") from error
    except ValueError as error:  # its text would hold the key
        raise DebaraError("The server's address or key has a character that cannot be sent") from error
    try:
        lines = json.loads(raw)["choices"][0]["message"]["content"].rpartition("</think>")[2].splitlines()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise DebaraError("The language server's reply is not a chat completion") from error
    if not (lists := _lists_in(lines[:200])):
        raise DebaraError("The language model named no furniture. Try other words, or another model")
    return lists


def _lists_in(lines: list[str]) -> list[list[str]]:
    """One list to a line; or, from a model that will write one piece to a line, one list to a paragraph."""
    briefs = [parse_brief(re.sub(r"^\W*(\w+ )?\d+[.):]", "", line[:2000])).counts for line in lines]
    if all(len(counts) < 2 for counts in briefs):
        paragraphs = [briefs[0].copy()] if briefs else []
        for counts in briefs[1:]:
            paragraphs[-1] |= counts
            paragraphs += [] if counts else [counts]
        briefs = paragraphs
    lists = [
        sorted(name for name, n in counts.items() for _ in range(min(n, MOST_OF_A_KIND)))[:MOST_PIECES]
        for counts in briefs
    ]
    return [names for index, names in enumerate(lists) if len(names) > 1 and names not in lists[:index]][:LISTS]


if __name__ == "__main__":
    blender = Parent()
    blender.answer(lambda **request: {"lists": propose_lists(**request)})
    blender.wait()

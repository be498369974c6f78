"""Furniture lists from a language model on an OpenAI-compatible server. Its replies are data, and are not trusted.

It runs in a process of its own, so that Blender need not wait on the network.
"""

import ipaddress
import json
import re
import urllib.error
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

from .catalogue.categories import CATALOGUE
from .child import Parent
from .errors import DebaraError
from .layout.words import parse_brief

LISTS = 4
MOST_OF_A_KIND, MOST_PIECES = 12, 60
MOST_BYTES = 1 << 20
REASON_LETTERS = 300
KEY_END = 4  # letters of a key's start or end, which some servers quote
LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")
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
    names = ", ".join(kind.label.lower() for kind in CATALOGUE.values() if not kind.fixture)
    rules = (
        f"You choose furniture. Reply with up to {LISTS} different furniture lists for the room, "
        f"one list on each line, and nothing else. Use only these names: {names}."
    )
    turns = [("system", rules), *_EXAMPLES, ("user", f"{room}. {description}")]
    messages = [{"role": role, "content": content} for role, content in turns]
    # No temperature and no limit on tokens: newer models refuse them, and one that thinks would use the limit up.
    raw = _post(f"{url.rstrip('/')}/chat/completions", {"model": model, "messages": messages}, key, seconds)
    if not (lists := _lists_in(_answer_in(raw, key).splitlines()[:200])):
        raise DebaraError("The language model named no furniture. Try other words, or another model")
    return lists


def _post(url: str, body: object, key: str, seconds: float) -> bytes:
    headers = {"Content-Type": "application/json", "User-Agent": "DeBaRA"}  # some hosts turn urllib's own away
    headers |= {"Authorization": f"Bearer {key}"} if key else {}
    try:
        address = urlsplit(url)
        if address.scheme not in ("http", "https"):
            raise DebaraError("The server's address must start with http:// or https://")
        proxies = urllib.request.ProxyHandler({} if is_local(address.hostname or "") else None)
        request = urllib.request.Request(url, json.dumps(body).encode(), headers)
        with urllib.request.build_opener(_NoRedirects, proxies).open(request, timeout=seconds) as response:
            return response.read(MOST_BYTES)
    except urllib.error.HTTPError as error:
        raise _refusal(error, key) from error
    except (OSError, HTTPException) as error:
        cause = _fit_to_show(str(getattr(error, "reason", error)), key)
        raise DebaraError(f"The language server cannot be reached ({cause})") from error
    except ValueError as error:  # its text would hold the key
        raise DebaraError("The server's address or key has a character that cannot be sent") from error


def is_local(host: str) -> bool:
    """On this computer or its network, where a proxy could not reach, and has no business."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        name = host.rstrip(".")
        return "." not in name or name.endswith(LOCAL_DOMAINS)


def _refusal(error: urllib.error.HTTPError, key: str) -> DebaraError:
    try:
        reason = _reason_in(error.read(MOST_BYTES), key)
    except (OSError, HTTPException):
        reason = ""
    advice = f": {reason}" if reason else ". Check its address, model and key"
    return DebaraError(f"The language server refused (HTTP {error.code}){advice}")


def _reason_in(raw: bytes, key: str) -> str:
    """A server's own words for an error, if it has any that are not a web page."""
    text = raw.decode(errors="replace").strip()
    try:
        reason = json.loads(text)
    except (ValueError, RecursionError):
        reason = "" if text.startswith("<") else text
    while reason and isinstance(reason, list | dict):
        if isinstance(reason, list):
            reason = reason[0]
        else:
            reason = next(filter(None, map(reason.get, ("message", "error", "detail", "msg"))), "")
    return _fit_to_show(reason, key) if isinstance(reason, str) else ""


def _fit_to_show(text: str, key: str) -> str:
    """One short line, without any word that quotes the key in whole or in part."""
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    ends = [end for part in key.split() for end in (part[:KEY_END], part[-KEY_END:])]
    words = ["<key>" if any(end in word for end in ends) else word for word in words]
    return " ".join(words)[:REASON_LETTERS].rstrip(".")


def _answer_in(raw: bytes, key: str) -> str:
    """What the model said, less its thinking."""
    try:
        choice = json.loads(raw)["choices"][0]
        text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        answer, still_thinking, _ = text.rpartition("</think>")[2].partition("<think>")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = _reason_in(raw, key)  # some servers send their errors as successes
        raise DebaraError(f"The language server's reply is not a chat completion{reason and f': {reason}'}") from error
    if refusal:
        raise DebaraError(f"The language model refused: {_fit_to_show(str(refusal), key)}")
    if not answer.strip() and (still_thinking or choice.get("finish_reason") == "length"):
        raise DebaraError("The language model used up its reply on thinking. Raise the server's limit, or try another")
    return answer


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

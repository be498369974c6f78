"""The independent scorer and the reference time, loaded from the benchmark folder."""

import importlib.util
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType


def load_scorer(bench: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("score", bench / "score.py")
    assert spec and spec.loader
    sys.modules["score"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def reference_seconds(bench: Path) -> float:
    return float(subprocess.check_output([sys.executable, str(bench / "reference.py")]))


def share(outcomes: Iterable[object]) -> str:
    results = [bool(outcome) for outcome in outcomes]
    return f"{100 * sum(results) / len(results):.1f}%"


def print_table(heading: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    print(f"| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)

"""The code in the manual's guides and reference, where a block begins with the name of its file."""

import re
import sys
from pathlib import Path
from types import ModuleType

_PAGES = sorted(Path(__file__).parents[2].glob("docs/*/*.md"))


def load(file, monkeypatch):
    """Imports a block, for the length of a test."""
    manual = "".join(page.read_text("utf-8") for page in _PAGES)
    [code] = re.findall(rf"^```python\n(# {re.escape(file)}\n.*?)^```", manual, re.S | re.M)
    module = ModuleType(file.removesuffix(".py").replace("/", "."))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "synthetic")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(compile(code, file, "exec"), vars(module))
    return module

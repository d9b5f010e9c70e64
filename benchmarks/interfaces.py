"""A request's CPU with each kind of model, host and option, beside the bare adapter on the same provider."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .cost import Load, measure, report
from .processes import Server, serving

_SIZES = {
    "small": Load(tools=3, turns=1, words=40, requests=40, rounds=3),
    "large": Load(tools=70, turns=80, words=900, requests=6, rounds=3),
}


@dataclass(frozen=True)
class _Way:
    server: str = "ours"
    variables: dict[str, str] = field(default_factory=dict[str, str])
    """Both servers get them."""
    peers_model: str = "openai-chat:synthetic"


async def interfaces(provider: Server) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ways = {
            "a named model": _Way(),
            "a Model that is passed in": _Way(variables={"PASSED_MODEL": "openai-chat:synthetic"}),
            "Anthropic": _Way("ours", {"MODEL": "anthropic/claude-haiku-4-5"}, "anthropic:claude-haiku-4-5"),
            "Google": _Way("ours", {"MODEL": "google/gemini-3.5-flash-lite"}, "google:gemini-3.5-flash-lite"),
            "Django under ASGI": _Way("in_django"),
            "Django under WSGI": _Way("in_django:wsgi"),
            "Flask": _Way("in_flask:wsgi"),
            "200 skills": _Way(variables={"SKILLS": str(write_skills(Path(folder), 200))}),
            "Logfire on": _Way(variables={"LOGFIRE": "1"}),
        }
        for title, way in ways.items():
            await _compare(title, way, provider)


async def _compare(title: str, way: _Way, provider: Server) -> None:
    peers = way.variables | {"PASSED_MODEL": way.peers_model}
    with serving(way.server, provider, **way.variables) as ours, serving("stock", provider, **peers) as stock:
        for size, load in _SIZES.items():
            cpu, _ = await measure(load, {"ours": ours, "stock": stock})
            report(f"interfaces: {title}, {size}, CPU a request, ms", cpu)


def write_skills(folder: Path, count: int) -> Path:
    for number in range(count):
        (skill := folder / f"skills/routine-{number}").mkdir(parents=True)
        head = f"name: routine-{number}\ndescription: Routine {number}.\ntriggers: [routine {number}, chore {number}]"
        steps = "".join(f"{step}. Check **item {step}** of routine {number}, and note it.\n" for step in range(1, 15))
        (skill / "SKILL.md").write_text(f"---\n{head}\n---\n\n{steps}")
    return folder

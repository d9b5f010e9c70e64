"""What the converter makes of a file, and how that travels between the two processes."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Self

from ..problems import Problem


@dataclass(frozen=True)
class Converted:
    text: str = ""
    problems: set[Problem] = field(default_factory=set[Problem])
    pictures: tuple[bytes, ...] = ()
    picture_type: str = ""

    @classmethod
    def left_out(cls, problem: Problem) -> Self:
        return cls(problems={problem})

    def to_json(self) -> str:
        pictures = [b64encode(picture).decode() for picture in self.pictures]
        return json.dumps([self.text, list(self.problems), pictures, self.picture_type])

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        text, problems, pictures, picture_type = json.loads(data)
        return cls(text, set(map(Problem, problems)), tuple(map(b64decode, pictures)), picture_type)

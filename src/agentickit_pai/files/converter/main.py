"""Converts one file, from standard input to standard output.

It has a process of its own, so that a file that crashes a parser, or takes all its time or memory, costs nothing else.
"""

import sys

from agentickit_pai.files.converter.result import Converted
from agentickit_pai.files.problems import Problem
from agentickit_pai.runtime.processes import limit_this_process


def _convert(data: bytes, kind: str, characters: int) -> Converted:
    # The libraries take longer to import than most files take to convert, so only those of one kind are loaded.
    if kind == "picture":
        from agentickit_pai.files.converter.pictures import convert_picture

        return convert_picture(data)
    from agentickit_pai.files.converter.documents import convert_document

    return convert_document(data, kind, characters)


def _main(kind: str, characters: str) -> None:
    limit_this_process()
    try:
        converted = _convert(sys.stdin.buffer.read(), kind, int(characters))
    except ImportError as error:
        print(error, file=sys.stderr)
        converted = Converted.left_out(Problem.NO_CONVERTER)
    except MemoryError:
        converted = Converted.left_out(Problem.TOO_LARGE)
    print(converted.to_json())


if __name__ == "__main__":
    _main(*sys.argv[1:])

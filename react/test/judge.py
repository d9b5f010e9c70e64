"""What the endpoint makes of a page's tools. For each line of `[{schema, inputs}]`, it prints a line of verdicts."""

import json
import sys
from typing import Any

from agentickit_pai.run.schemas import SchemaError, check_schema, find_mistakes, for_the_model


def judge(schema: Any, inputs: list[Any]) -> dict[str, Any]:
    try:
        check_schema(schema)
    except SchemaError as error:
        return {"refusal": f"{error.path}: {error.message}"}
    return {"shown": for_the_model(schema), "mistakes": [find_mistakes(schema, value, []) for value in inputs]}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps([judge(**case) for case in json.loads(line)]), flush=True)

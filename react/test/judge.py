"""What the endpoint makes of a page's tools. For each line of `[{schema, inputs}]`, it prints a line of verdicts."""

import json
import sys
from typing import Any

from agentickit_pai.json_values import through_javascript
from agentickit_pai.schemas.page import SchemaError, check_schema, for_checking, for_the_model
from agentickit_pai.schemas.validation import mistakes_in


def judge(schema: Any, inputs: list[Any]) -> dict[str, Any]:
    try:
        check_schema(schema)
    except SchemaError as error:
        return {"refusal": f"{error.path}: {error.message}"}
    mistakes = [mistakes_in(for_checking(schema), through_javascript(value)) for value in inputs]
    return {"shown": for_the_model(schema), "mistakes": [[message for _, message in each] for each in mistakes]}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps([judge(**case) for case in json.loads(line)]), flush=True)

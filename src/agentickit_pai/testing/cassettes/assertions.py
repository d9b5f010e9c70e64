"""The texts that a test asserts on, read from its source."""

import ast
import inspect
from collections.abc import Iterator
from textwrap import dedent
from typing import Any


def expected_texts(test: Any) -> set[str]:
    """Those that `==` or `in` must find, whether they are written there or in a constant of the module.

    One that the test also uses in another way is left out, since the test may be finding its own copy.
    """
    try:
        tree = ast.parse(dedent(inspect.getsource(test)))
    except (OSError, TypeError, SyntaxError):
        return set()
    constants: dict[str, object] = getattr(inspect.unwrap(test), "__globals__", {})
    assertions = (node.test for node in ast.walk(tree) if isinstance(node, ast.Assert))
    expected = {node for assertion in assertions for each in _expected_by(assertion) for node in ast.walk(each)}

    def texts_in(nodes: set[ast.AST]) -> set[str]:
        literals = (node.value for node in nodes if isinstance(node, ast.Constant))
        named = (constants.get(node.id) for node in nodes if isinstance(node, ast.Name))
        return {value for value in (*literals, *named) if isinstance(value, str)}

    return texts_in(expected) - texts_in(set(ast.walk(tree)) - expected)


def _expected_by(condition: ast.expr) -> Iterator[ast.expr]:
    match condition:
        case ast.BoolOp(ast.And(), conditions):
            yield from (expected for each in conditions for expected in _expected_by(each))
        case ast.Compare(left, [ast.Eq() | ast.In()], [right]):
            # An argument or a key, as in `sign_in(PASSWORD)["ok"]`, is not what the test expects.
            kinds = ast.Constant | ast.Name | ast.List | ast.Tuple | ast.Dict | ast.JoinedStr
            yield from (side for side in (left, right) if isinstance(side, kinds))
        case _:
            pass

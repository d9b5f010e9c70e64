"""All that we assume of the OpenAI and Groq SDKs. Where an assumption fails, the SDK is called in the ordinary way."""

from dataclasses import dataclass, replace
from types import FunctionType, MethodType
from typing import Any

_SDKS = ("openai", "groq")
_LARGE_ARGUMENTS = ("messages", "input", "tools")


async def create(resource: Any, /, **arguments: Any) -> Any:
    """`resource.create`, less its walk of every message and tool against their type hints, which changes nothing.

    The client gets the whole request, so its subclass, its hooks and its instrumentation see what they always do.
    """
    # The `post` of the resource's own client, which `create` would call.
    send = getattr(resource, "_post", None)
    if send and _has_sdk_create(resource) and (post := await _build_post(resource, arguments)):
        return await send(*post.args, **post.kwargs)
    return await resource.create(**arguments)


@dataclass(frozen=True)
class _Post:
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class _DryRunClient:
    """Returns what it is asked to post. It has no way to send anything."""

    # A resource looks these up when it is made.
    get = put = patch = delete = get_api_list = None

    async def post(self, *args: Any, **kwargs: Any) -> _Post:
        return _Post(args, kwargs)


async def _build_post(resource: Any, arguments: dict[str, Any]) -> _Post | None:
    """Let the SDK build the request with the large lists empty, then fill them in."""
    large = {name: arguments[name] for name in _LARGE_ARGUMENTS if isinstance(arguments.get(name), list)}
    empty: dict[str, list[Any]] = {name: [] for name in large}
    try:
        post = await resource.__class__(_DryRunClient()).create(**arguments | empty)
        body = post.kwargs["body"]
        if type(post) is _Post and all(body[name] == [] for name in large):
            return replace(post, kwargs=post.kwargs | {"body": body | large})
    except Exception:  # This SDK works in another way, or the arguments are wrong and the ordinary call will say so.
        pass
    return None


def _has_sdk_create(resource: Any) -> bool:
    """Not if an app or an instrumentation has wrapped `create`: the wrapper must see the real arguments, once."""
    method = resource.create
    if type(method) is not MethodType or method.__self__ is not resource or type(method.__func__) is not FunctionType:
        return False
    # `functools.wraps` copies `__module__`, but cannot copy the globals.
    return method.__func__.__globals__.get("__name__", "").partition(".")[0] in _SDKS

"""One operation as a tool: its check, its preview, its call, and how the API's answer ends it."""

import logging
from dataclasses import replace
from typing import Any

import httpx2
from pydantic_ai import AbstractToolset, ModelRetry, RunContext, ToolDefinition, ToolFailed, ToolsetTool
from pydantic_core import SchemaValidator, core_schema

from ..calls import OutcomeUnknown
from ..json_values import Json
from ..redaction.masking import masked
from ..schemas.arguments import find_mistakes, retry_prompt
from .arguments import ApiRequest, ArgumentRules, Unsendable, path_for, request_for
from .caller import current_caller
from .catalog import Catalog, Entry
from .client import ApiResponse, Client
from .in_process import APP_ERROR
from .operations import Operation
from .previews import differences, is_time_at, subject_of
from .results import detail_of, result_of, value_of

logger = logging.getLogger("agentickit_pai")

_MOST_REDIRECTS = 3


class ApiTool:
    def __init__(self, entry: Entry, catalog: Catalog, client: Client) -> None:
        self._operation = operation = entry.operation
        self._catalog = catalog
        self._client = client
        self._rules = ArgumentRules(operation)
        self._validator = SchemaValidator(
            core_schema.no_info_after_validator_function(self._rules.repaired, core_schema.dict_schema())
        )
        self.definition = ToolDefinition(
            name=entry.name,
            description=entry.description,
            parameters_json_schema=operation.schema,
            kind="unapproved" if entry.asks else "function",
            # Writes reach the app in the order in which the user read them.
            sequential=operation.method != "GET",
            metadata={
                "title": entry.title,
                "model_advice": operation.body.advice if operation.body else "",
                "operation": f"{operation.method} {operation.route.template}",
                "http_request": self._http_request,
                **({"preview": self._preview, "preview_holds": self._holds} if operation.method != "GET" else {}),
            },
        )

    def offered_by(self, toolset: AbstractToolset[Any], retries: int, *, is_deferred: bool) -> ToolsetTool[Any]:
        return ToolsetTool(
            toolset=toolset,
            # It is copied, since `prepared` may edit it for one user.
            tool_def=replace(self.definition, defer_loading=is_deferred),
            max_retries=retries,
            args_validator=self._validator,
            args_validator_func=self._check,
        )

    async def call(self, arguments: Json) -> Any:
        answer = await self._send(self._request(self._operation, arguments))
        _raise_unless_done(answer, self._operation.method)
        return masked(result_of(answer, self._operation), self._catalog.path_names)

    async def _check(self, _: RunContext[Any], /, **arguments: Any) -> None:
        if not self._rules.accepts(arguments):
            mistakes = await find_mistakes(self._rules.schema, arguments, ())
            raise ModelRetry(retry_prompt(mistakes))
        self._request(self._operation, arguments)

    def _http_request(self, arguments: Json) -> dict[str, str]:
        return {"method": self._operation.method, "path": self._catalog.prefix + path_for(self._operation, arguments)}

    async def _preview(self, _: RunContext[Any], /, **arguments: Any) -> Any:
        if not (subject := subject_of(self._operation, arguments, self._catalog)):
            return None
        answer = await self._send(self._request(subject.read, subject.read_arguments))
        if answer.response.status_code == 404 and subject.may_be_new:
            return None
        _raise_unless_done(answer, "GET")
        return subject.preview(masked(value_of(answer), self._catalog.path_names))

    async def _holds(self, ctx: RunContext[Any], seen: Any, now: Any, arguments: Json) -> bool:
        subject, changed = subject_of(self._operation, arguments, self._catalog), {*differences(seen, now)}
        if subject and (written := subject.written(now)) is not None and subject.written(seen) is not None:
            return written.isdisjoint(field[:2] for field in changed)
        # A time such as `last_seen`, or a count of views that each read raises, would ask for ever.
        changed = {field for field in changed if not (is_time_at(seen, field) and is_time_at(now, field))}
        return not changed or changed <= {*differences(now, await self._preview(ctx, **arguments))}

    def _request(self, operation: Operation, arguments: Json) -> ApiRequest:
        try:
            request = request_for(operation, arguments, self._catalog.routes)
        except Unsendable as error:
            raise ModelRetry(str(error)) from error
        return replace(request, path=self._catalog.prefix + request.path)

    async def _send(self, request: ApiRequest, redirects: int = _MOST_REDIRECTS) -> ApiResponse:
        caller = current_caller()
        try:
            answer = await self._client.send(request, caller.scope, self._catalog.key_headers | request.header_names)
        except httpx2.RequestError as error:
            logger.warning("The API gave no answer to %s %s: %r", request.method, request.path, error)
            if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise ToolFailed("The app could not be reached.") from error
            raise _failure("The app gave no answer.", request.method) from error
        caller.is_signed_out |= answer.response.status_code == 401
        if not (redirects and (onward := self._redirect_of(answer, request))):
            return answer
        try:
            followed = await self._send(onward, redirects - 1)
        except ToolFailed:
            return answer
        # A write has been made by now, so a failure to read its record is not the write's own.
        return followed if request.method == "GET" or followed.response.is_success else answer

    def _redirect_of(self, answer: ApiResponse, request: ApiRequest) -> ApiRequest | None:
        """Only one to an included GET is followed. A write is never sent twice."""
        response, prefix = answer.response, self._catalog.prefix
        if not response.has_redirect_location or not (request.method == "GET" or response.status_code == 303):
            return None
        try:
            url = response.url.join(response.headers["location"])
        except httpx2.InvalidURL:
            return None
        path, _, query = url.raw_path.decode().partition("?")
        is_own = self._client.is_own(url, current_caller().scope) and path.startswith(f"{prefix}/")
        read = self._catalog.read_at(path.removeprefix(prefix)) if is_own else None
        return read and ApiRequest("GET", path, query, header_names=read.headers)


def _raise_unless_done(answer: ApiResponse, method: str) -> None:
    """The failure's cause is for the call's span. Neither the model nor the page gets it."""
    response, request = answer.response, answer.response.request
    if response.is_success:
        return
    said = f"{request.method} {request.url.path} answered {response.status_code}: {detail_of(answer)}"
    try:
        raise httpx2.HTTPStatusError(said, request=request, response=response)
    except httpx2.HTTPStatusError as error:
        raise _failure_of(answer, method) from response.extensions.get(APP_ERROR) or error


def _failure_of(answer: ApiResponse, method: str) -> ToolFailed:
    response = answer.response
    if response.is_client_error:
        return ToolFailed(detail_of(answer))
    if response.status_code in (307, 308):
        return ToolFailed("The app sent the request on to an address that the assistant may not call.")
    if response.is_redirect:
        # It may lead to the sign-in page, or away from a form that was saved.
        return _failure("The app answered with a redirect that the assistant may not follow.", method)
    return _failure(f"The app failed with a {response.status_code}.", method)


def _failure(what: str, method: str) -> ToolFailed:
    return ToolFailed(what) if method == "GET" else OutcomeUnknown(what)

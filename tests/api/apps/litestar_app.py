"""Litestar, with a key in a header of the app's own choosing."""

from dataclasses import dataclass

import msgspec
from litestar import Controller, Litestar, Request, Response, Router, delete, get, patch, post, put
from litestar.datastructures import UploadFile
from litestar.exceptions import NotAuthorizedException
from litestar.middleware import AbstractAuthenticationMiddleware, AuthenticationResult, DefineMiddleware
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme
from litestar.params import FromPath, FromQuery, JSONBody, MultipartBody, URLEncodedBody
from msgspec import UNSET, Struct, UnsetType

from .database import RECIPIENTS, Missing, db, owner_of


class KeyMiddleware(AbstractAuthenticationMiddleware):
    async def authenticate_request(self, connection):
        key = connection.headers.get("X-Workspace")
        if not (user := owner_of(key)):
            raise NotAuthorizedException
        return AuthenticationResult(user=user, auth=key)


class ItemCreate(Struct):
    title: str
    note: str | UnsetType | None = UNSET
    done: bool | UnsetType = UNSET
    tags: list[str] | UnsetType = UNSET


class ItemUpdate(ItemCreate):
    title: str | UnsetType = UNSET


class Item(Struct):
    id: int
    title: str
    note: str | None
    done: bool
    tags: list[str]


class Outline(Struct):
    title: str
    children: "list[Outline] | UnsetType" = UNSET


@dataclass
class Label:
    name: str


class Feedback(Struct, omit_defaults=True):
    message: str
    urgent: bool = False
    # Litestar reads a form's field that comes once as a string.
    topics: list[str] | str = []


@dataclass
class NewPassword:
    new_password: str


class ItemController(Controller):
    path = "/items"

    @get()
    async def list_items(
        self,
        request: Request,
        q: FromQuery[str | None] = None,
        done: FromQuery[bool | None] = None,
        tag: FromQuery[list[str] | None] = None,
    ) -> list[Item]:
        db.saw("list_items", request.user, q=q, done=done, tag=tag)
        return [Item(**item) for item in db.list(request.user, tag)]

    @post()
    async def create_item(self, request: Request, data: JSONBody[ItemCreate]) -> Item:
        db.saw("create_item", request.user, body=msgspec.to_builtins(data))
        return Item(**db.add(request.user, msgspec.to_builtins(data)))

    @post("/bulk")
    async def import_items(self, request: Request, data: JSONBody[list[ItemCreate]]) -> list[Item]:
        db.saw("import_items", request.user, body=msgspec.to_builtins(data))
        return [Item(**db.add(request.user, item)) for item in msgspec.to_builtins(data)]

    @get("/{item_id:int}")
    async def read_item(self, request: Request, item_id: FromPath[int]) -> Item:
        db.saw("read_item", request.user, id=item_id)
        return Item(**db.get(request.user, item_id))

    @patch("/{item_id:int}")
    async def update_item(self, request: Request, item_id: FromPath[int], data: JSONBody[ItemUpdate]) -> Item:
        db.saw("update_item", request.user, id=item_id, body=msgspec.to_builtins(data))
        return Item(**db.update(request.user, item_id, msgspec.to_builtins(data)))

    @delete("/{item_id:int}")
    async def delete_item(self, request: Request, item_id: FromPath[int]) -> None:
        db.saw("delete_item", request.user, id=item_id)
        db.delete(request.user, item_id)


@put("/outline")
async def save_outline(request: Request, data: JSONBody[Outline]) -> Outline:
    db.saw("save_outline", request.user, body=msgspec.to_builtins(data))
    return data


@get("/boards/{board:str}/labels/{name:str}")
async def read_label(request: Request, board: FromPath[str], name: FromPath[str]) -> Label:
    db.saw("read_label", request.user, board=board, name=name)
    return Label(name)


@put("/boards/{board:str}/labels/{name:str}")
async def rename_label(request: Request, board: FromPath[str], name: FromPath[str], data: JSONBody[Label]) -> Label:
    db.saw("rename_label", request.user, board=board, name=name, body={"name": data.name})
    return data


@post("/feedback")
async def send_feedback(request: Request, data: URLEncodedBody[Feedback]) -> str:
    data.topics = [data.topics] if isinstance(data.topics, str) else data.topics
    db.saw("send_feedback", request.user, body=msgspec.to_builtins(data))
    return "Thank you."


@get(f"/{RECIPIENTS}/active")
async def active_recipients(request: Request) -> list[str]:
    db.saw("active_recipients", request.user)
    return ["ada"]


@get(f"/{RECIPIENTS}/paused")
async def paused_recipients(request: Request) -> list[str]:
    db.saw("paused_recipients", request.user)
    return ["bo"]


@post("/photos")
async def upload_photo(request: Request, data: MultipartBody[UploadFile]) -> None:
    db.saw("upload_photo", request.user)


@post("/password")
async def change_password(request: Request, data: JSONBody[NewPassword]) -> None:
    db.saw("change_password", request.user)


@get("/api/boards/{board:str}/labels/{name:str}/payroll", tags=["staff"])
async def read_payroll(request: Request, board: FromPath[str], name: FromPath[str]) -> str:
    db.saw("read_payroll", request.user)
    return "Confidential"


def create_app():
    handlers = [ItemController, save_outline, read_label, rename_label, send_feedback, upload_photo, change_password]
    scheme = SecurityScheme(type="apiKey", name="X-Workspace", security_scheme_in="header")
    return Litestar(
        [
            Router("/api", route_handlers=[*handlers, active_recipients, paused_recipients], tags=["items"]),
            read_payroll,
        ],
        middleware=[DefineMiddleware(KeyMiddleware, exclude="schema")],
        exception_handlers={Missing: lambda request, error: Response({"detail": str(error)}, status_code=404)},
        openapi_config=OpenAPIConfig(
            "Items", "1.0", security=[{"key": []}], components=Components(security_schemes={"key": scheme})
        ),
        # Litestar would configure the process's own logging.
        logging_config=None,
    )

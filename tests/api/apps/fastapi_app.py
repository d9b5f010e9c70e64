"""FastAPI, with bearer tokens."""

from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Form, HTTPException, Query, UploadFile
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.security import OAuth2PasswordBearer
from pydantic import BaseModel

from .database import RECIPIENTS, Missing, db, owner_of

oauth2_scheme = OAuth2PasswordBearer(tokenUrl="token")


async def current_user(token: Annotated[str, Depends(oauth2_scheme)]) -> str:
    if user := owner_of(token):
        return user
    raise HTTPException(401, "Could not validate credentials", headers={"WWW-Authenticate": "Bearer"})


User = Annotated[str, Depends(current_user)]


class ItemCreate(BaseModel):
    title: str
    note: str | None = None
    done: bool = False
    tags: list[str] = []


class ItemUpdate(ItemCreate):
    title: str = "Untitled"


class Item(ItemCreate):
    id: int


class Outline(BaseModel):
    title: str
    children: list["Outline"] = []


class Label(BaseModel):
    name: str


class Feedback(BaseModel):
    message: str
    urgent: bool = False
    topics: list[str] = []


class NewPassword(BaseModel):
    new_password: str


router = APIRouter(prefix="/api", tags=["items"])


@router.get("/items/")
def list_items(
    user: User, q: str | None = None, done: bool | None = None, tag: Annotated[list[str] | None, Query()] = None
) -> list[Item]:
    db.saw("list_items", user, q=q, done=done, tag=tag)
    return db.list(user, tag)


@router.post("/items/", status_code=201)
def create_item(user: User, item: ItemCreate) -> Item:
    db.saw("create_item", user, body=item.model_dump(exclude_unset=True))
    return db.add(user, item.model_dump())


@router.post("/items/bulk", status_code=201)
def import_items(user: User, items: list[ItemCreate]) -> list[Item]:
    db.saw("import_items", user, body=[item.model_dump(exclude_unset=True) for item in items])
    return [db.add(user, item.model_dump()) for item in items]


@router.get("/items/{item_id}")
def read_item(user: User, item_id: int) -> Item:
    db.saw("read_item", user, id=item_id)
    return db.get(user, item_id)


@router.patch("/items/{item_id}")
def update_item(user: User, item_id: int, item: ItemUpdate) -> Item:
    db.saw("update_item", user, id=item_id, body=item.model_dump(exclude_unset=True))
    return db.update(user, item_id, item.model_dump(exclude_unset=True))


@router.delete("/items/{item_id}", status_code=204)
def delete_item(user: User, item_id: int) -> None:
    db.saw("delete_item", user, id=item_id)
    db.delete(user, item_id)


@router.put("/outline")
async def save_outline(user: User, outline: Outline) -> Outline:
    db.saw("save_outline", user, body=outline.model_dump(exclude_unset=True))
    return outline


@router.get("/boards/{board}/labels/{name}")
async def read_label(user: User, board: str, name: str) -> Label:
    db.saw("read_label", user, board=board, name=name)
    return Label(name=name)


@router.put("/boards/{board}/labels/{name}")
async def rename_label(user: User, board: str, name: str, label: Label) -> Label:
    db.saw("rename_label", user, board=board, name=name, body=label.model_dump())
    return label


@router.post("/feedback", response_class=PlainTextResponse)
async def send_feedback(user: User, feedback: Annotated[Feedback, Form()]) -> str:
    # FastAPI fills in a form's defaults itself, so they count as set.
    db.saw("send_feedback", user, body=feedback.model_dump(exclude_defaults=True))
    return "Thank you."


@router.get(f"/{RECIPIENTS}/active", summary="Active Recipients")
async def recipients(user: User) -> list[str]:
    db.saw("active_recipients", user)
    return ["ada"]


@router.get(f"/{RECIPIENTS}/paused", summary="Paused Recipients", name="recipients")
async def paused_recipients(user: User) -> list[str]:
    db.saw("paused_recipients", user)
    return ["bo"]


@router.post("/photos")
async def upload_photo(user: User, file: UploadFile) -> None:
    db.saw("upload_photo", user)


@router.post("/password")
async def change_password(user: User, body: NewPassword) -> None:
    db.saw("change_password", user)


staff = APIRouter(prefix="/api", tags=["staff"])


@staff.get("/boards/staff/labels/all/payroll")
async def read_payroll(user: User) -> str:
    db.saw("read_payroll", user)
    return "Confidential"


def create_app():
    app = FastAPI()
    app.include_router(router)
    app.include_router(staff)

    @app.exception_handler(Missing)
    async def missing(request, error):
        return JSONResponse({"detail": str(error)}, 404)

    return app

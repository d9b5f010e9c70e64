"""Django Ninja, with Django's session and CSRF token."""

from django.http import HttpResponse
from django.urls import path
from ninja import File, Form, NinjaAPI, Query, Router, Schema, Status, UploadedFile
from ninja.security import django_auth

from .database import RECIPIENTS, Missing, db


class ItemIn(Schema):
    title: str
    note: str | None = None
    done: bool = False
    tags: list[str] = []  # noqa: RUF012


class ItemPatch(ItemIn):
    title: str = "Untitled"


class ItemOut(ItemIn):
    id: int


class Outline(Schema):
    title: str
    children: list["Outline"] = []  # noqa: RUF012


class Label(Schema):
    name: str


class Filters(Schema):
    q: str | None = None
    done: bool | None = None
    tag: list[str] | None = None


class Feedback(Schema):
    message: str
    urgent: bool = False
    topics: list[str] = []  # noqa: RUF012


class NewPassword(Schema):
    new_password: str


router = Router(tags=["items"])


@router.get("/items", response=list[ItemOut])
def list_items(request, filters: Query[Filters]):
    db.saw("list_items", request.user, **filters.dict())
    return db.list(request.user, filters.tag)


@router.post("/items", response={201: ItemOut})
def create_item(request, payload: ItemIn):
    db.saw("create_item", request.user, body=payload.dict(exclude_unset=True))
    return Status(201, db.add(request.user, payload.dict()))


@router.post("/items/bulk", response=list[ItemOut])
def import_items(request, payload: list[ItemIn]):
    db.saw("import_items", request.user, body=[item.dict(exclude_unset=True) for item in payload])
    return [db.add(request.user, item.dict()) for item in payload]


@router.get("/items/{item_id}", response=ItemOut)
def read_item(request, item_id: int):
    db.saw("read_item", request.user, id=item_id)
    return db.get(request.user, item_id)


@router.patch("/items/{item_id}", response=ItemOut)
def update_item(request, item_id: int, payload: ItemPatch):
    db.saw("update_item", request.user, id=item_id, body=payload.dict(exclude_unset=True))
    return db.update(request.user, item_id, payload.dict(exclude_unset=True))


@router.delete("/items/{item_id}", response={204: None})
def delete_item(request, item_id: int):
    db.saw("delete_item", request.user, id=item_id)
    db.delete(request.user, item_id)
    return Status(204, None)


@router.put("/outline", response=Outline)
def save_outline(request, payload: Outline):
    db.saw("save_outline", request.user, body=payload.dict(exclude_unset=True))
    return payload


@router.get("/boards/{board}/labels/{name}", response=Label)
def read_label(request, board: str, name: str):
    db.saw("read_label", request.user, board=board, name=name)
    return {"name": name}


@router.put("/boards/{board}/labels/{name}", response=Label)
def rename_label(request, board: str, name: str, payload: Label):
    db.saw("rename_label", request.user, board=board, name=name, body=payload.dict())
    return payload


@router.post("/feedback")
def send_feedback(request, feedback: Form[Feedback]):
    db.saw("send_feedback", request.user, body=feedback.dict(exclude_defaults=True))
    return HttpResponse("Thank you.", content_type="text/plain")


def add_recipients(state, names):
    """An id comes from the function's name, so these operations share one."""

    @router.get(f"/{RECIPIENTS}/{state}", response=list[str], summary=f"{state.title()} Recipients", url_name=state)
    def recipients(request):
        db.saw(f"{state}_recipients", request.user)
        return names


add_recipients("active", ["ada"])
add_recipients("paused", ["bo"])


@router.post("/photos")
def upload_photo(request, file: File[UploadedFile]):
    db.saw("upload_photo", request.user)


@router.post("/password")
def change_password(request, payload: NewPassword):
    db.saw("change_password", request.user)


api = NinjaAPI(auth=django_auth)
api.add_router("", router)


@api.get("/boards/staff/labels/all/payroll", tags=["staff"])
def read_payroll(request):
    db.saw("read_payroll", request.user)
    return "Confidential"


@api.exception_handler(Missing)
def missing(request, error):
    return api.create_response(request, {"detail": str(error)}, status=404)


urlpatterns = [path("api/", api.urls)]

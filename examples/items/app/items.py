from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, Field
from sqlalchemy import select

from .auth import CurrentUser
from .database import Database, Item

router = APIRouter(prefix="/items", tags=["items"])
Title = Annotated[str, Field(min_length=1, max_length=100)]
Note = Annotated[str, Field(max_length=1000)]


class NewItem(BaseModel):
    title: Title
    note: Note = ""


class ItemChanges(BaseModel):
    """A field that is left out stays as it is."""

    title: Title = ""
    note: Note = ""


class PublicItem(BaseModel, from_attributes=True):
    id: UUID
    title: str
    note: str


def own_item(db: Database, user: CurrentUser, item_id: UUID) -> Item:
    if item := db.scalar(select(Item).filter_by(id=item_id, owner_id=user.id)):
        return item
    raise HTTPException(404, "You have no such item.")


OwnItem = Annotated[Item, Depends(own_item)]


@router.get("", summary="List items")
def list_items(db: Database, user: CurrentUser) -> list[PublicItem]:
    items = db.scalars(select(Item).filter_by(owner_id=user.id).order_by(Item.title))
    return [PublicItem.model_validate(item) for item in items]


@router.post("", summary="Create item", status_code=201)
def create_item(db: Database, user: CurrentUser, new: NewItem) -> PublicItem:
    db.add(item := Item(owner_id=user.id, **new.model_dump()))
    db.commit()
    return PublicItem.model_validate(item)


@router.get("/{item_id}", summary="Read item")
def read_item(item: OwnItem) -> PublicItem:
    return PublicItem.model_validate(item)


@router.patch("/{item_id}", summary="Change item")
def change_item(db: Database, item: OwnItem, changes: ItemChanges) -> PublicItem:
    for name, value in changes.model_dump(exclude_unset=True).items():
        setattr(item, name, value)
    db.commit()
    return PublicItem.model_validate(item)


@router.delete("/{item_id}", summary="Delete item", status_code=204)
def delete_item(db: Database, item: OwnItem) -> None:
    db.delete(item)
    db.commit()

"""A form for sending a parcel, whose values the model sees."""

from typing import Literal

from pydantic import BaseModel, Field

from agentickit_pai.testing import Page
from agentickit_pai.testing.page.forms import Form


class Parcel(BaseModel):
    recipient: str = Field(min_length=1)
    city: str = Field(min_length=1)
    kilograms: float = Field(gt=0)
    service: Literal["standard", "express"] = "standard"


def parcels(page: Page, **values: object) -> Form:
    return page.form("parcel", Parcel, values=values, show_values=True)

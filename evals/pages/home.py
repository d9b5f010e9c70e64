"""Lights and a thermostat, which refuses some values."""

from dataclasses import dataclass, field
from typing import Literal

from agentickit_pai.testing import Page


@dataclass
class Home:
    lights: dict[str, bool] = field(default_factory=lambda: {"kitchen": True, "bedroom": False, "porch": True})
    degrees: int = 19


def home(page: Page) -> Home:
    house = Home()
    page.state("home", house, description="Which lights are on, and the thermostat's setting in Celsius.")

    @page.action
    def switch_light(room: Literal["kitchen", "bedroom", "porch"], on: bool) -> None:
        """Turn a room's light on or off."""
        house.lights[room] = on

    @page.action
    def set_thermostat(degrees: int) -> None:
        """Set the temperature."""
        if degrees > 25:
            raise ValueError("The thermostat goes up to 25.")
        house.degrees = degrees

    return house

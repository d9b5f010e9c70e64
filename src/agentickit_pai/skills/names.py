"""What the Agent Skills format allows in a skill's name."""

import re

NAME_RULE = "A skill's name is up to 64 lower-case letters and digits, with single hyphens between words"


def is_skill_name(name: str) -> bool:
    return len(name) <= 64 and name == name.lower() and all(word.isalnum() for word in name.split("-"))


def nearest_skill_name(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))[:64].strip("-") or "refund-order"

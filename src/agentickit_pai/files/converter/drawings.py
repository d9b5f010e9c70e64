"""Pictures, charts and shapes, which have the same XML in Word, PowerPoint and Excel."""

from . import marks
from .package import Element, Package, attribute, child, children, every, remove

_PICTURES = ("blip", "imagedata", "contentPart", "oleObj", "altChunk")


def objects_in(part: Element) -> dict[Element, str]:
    """Returns what is more than text, each with the note that takes its place."""
    found = dict.fromkeys(every(part, *_PICTURES), marks.PICTURE)
    found |= dict.fromkeys(every(part, "chart", "relIds"), marks.CHART)
    # Older programs are given a second copy, or a picture of an equation.
    return {each: note for each, note in found.items() if next(each.iterancestors("{*}Fallback"), None) is None}


def drop_misread_series(package: Package, part: str) -> None:
    """anydoc moves a chart's values up past a blank, and misreads dates and groups as categories."""
    for series in (each for chart in package.related_xml(part, "chart") for each in every(chart, "ser")):
        caches = every(series, "numCache", "strCache")
        is_whole = all(attribute(child(each, "ptCount"), "val") == str(len(every(each, "pt"))) for each in caches)
        if not is_whole or child(series, "cat", "strRef") is None:
            remove(series)


def spell_out(drawing: Element) -> None:
    for paragraph in every(drawing, "p"):
        for run in children(paragraph, "r"):
            _spell_out_run(run)
        properties = child(paragraph, "pPr")
        tick = marks.tick(attribute(child(properties, "buChar"), "char"), _typeface(properties, "buFont"))
        if tick and (text := child(paragraph, "r", "t")) is not None:
            text.text = f"{tick} {text.text or ''}"


def _spell_out_run(run: Element) -> None:
    if (text := child(run, "t")) is None or (properties := child(run, "rPr")) is None:
        return
    words = text.text or ""
    words = marks.in_font(words, _typeface(properties, "sym" if marks.UNKNOWN_SYMBOLS.search(words) else "latin"))
    if height := float(properties.get("baseline", "0").rstrip("%")):
        words = marks.at_position(words, "superscript" if height > 0 else "subscript")
    text.text = words


def _typeface(properties: Element | None, name: str) -> str | None:
    return attribute(child(properties, name), "typeface")

"""The model gets what a PowerPoint deck shows."""

import io
from copy import deepcopy

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from .attaching import picture, saved

BLANK = 6


@pytest.fixture
def deck():
    return pptx.Presentation()


def add_slide(deck, *texts):
    slide = deck.slides.add_slide(deck.slide_layouts[BLANK])
    for text in texts:
        slide.shapes.add_textbox(0, 0, 9, 9).text_frame.text = text
    return slide


@pytest.fixture
def read_deck(read, deck):
    def read_deck():
        text, codes = read(saved("a.pptx", deck))
        return list(filter(None, text.splitlines()[1:])), codes

    return read_deck


def test_each_slide_has_its_number_and_a_hidden_one_is_marked(deck, read_deck):
    add_slide(deck, "Keep", "Leeds")
    add_slide(deck)
    add_slide(deck, "Close").element.set("show", "0")
    (order,) = deck.element.xpath("p:sldIdLst")
    order.insert(0, order[1])

    assert read_deck() == (["## Slide 1", "## Slide 2", "Keep", "Leeds", "## Slide 3 (hidden)", "Close"], None)


def test_a_raised_digit_and_a_symbol_read_as_they_are_shown(deck, read_deck):
    paragraph = add_slide(deck, "10").shapes[0].text_frame.paragraphs[0]
    power, unit = paragraph.add_run(), paragraph.add_run()
    power.text, unit.text, unit.font.name = "6", " m", "Symbol"
    power.font._element.set("baseline", "30000")

    assert read_deck() == (["## Slide 1", "10⁶ μ"], None)


def test_a_layout_s_text_is_on_its_slides_and_a_hidden_shape_is_not(deck, read_deck):
    slide = add_slide(deck, "40 each", "Prices exclude VAT", "Cost: 12")
    deck.slide_layouts[BLANK].shapes._spTree.append(deepcopy(slide.shapes[1].element))
    for shape in list(slide.shapes)[1:]:
        shape.element.xpath(".//p:cNvPr")[0].set("hidden", "1")

    assert read_deck() == (["## Slide 1", "40 each", "Prices exclude VAT"], None)


def test_boxes_are_in_the_order_of_reading(deck, read_deck):
    places = {"$90": (5, 3), "Team": (5, 1), "$10": (1, 3.1), "Basic": (1, 1)}
    for shape, (left, top) in zip(add_slide(deck, *places).shapes, places.values(), strict=True):
        shape.left, shape.top = Inches(left), Inches(top)

    assert read_deck() == (["## Slide 1", "Basic", "Team", "$10", "$90"], None)


def test_both_are_told_of_a_chart_and_no_value_moves_to_another_category(deck, read_deck):
    data = CategoryChartData()
    data.categories = ["Q1", "Q2"]
    data.add_series("Actual", (10, 20))
    data.add_series("Forecast", (None, 40))
    add_slide(deck).shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, data)

    lines, codes = read_deck()

    assert [line for line in lines if line.startswith("| Q")] == ["| Q1 | 10 |", "| Q2 | 20 |"]
    assert (lines[-2].startswith("[A chart or diagram was left out"), codes) == (True, "pictures")


def test_both_are_told_of_a_picture(deck, read_deck):
    add_slide(deck, "Total").shapes.add_picture(io.BytesIO(picture("PNG")), 0, 0)

    lines, codes = read_deck()

    assert ("[A picture or object was left out here.]" in lines, codes) == (True, "pictures")

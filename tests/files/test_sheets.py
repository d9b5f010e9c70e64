"""The model gets what an Excel workbook shows."""

import csv
import io

import pytest
import xlsxwriter

from .attaching import file, picture


@pytest.fixture
def book():
    return xlsxwriter.Workbook(io.BytesIO(), {"in_memory": True})


@pytest.fixture
def sheet(book):
    return book.add_worksheet("Data")


@pytest.fixture
def read_book(read, book):
    def read_book():
        book.close()
        text, codes = read(file("a.xlsx", book.filename.getvalue()))
        return text.partition("## Data\n")[2].partition("\n\n[")[0].splitlines(), codes

    return read_book


FORMATS = [
    (1234.5, "$#,##0.00", "$1,234.50"),
    (1234.5, "[$€-407]#,##0.00", "€1,234.50"),
    (1.5, "0%", "150%"),
    (2134, "00000", "02134"),
    (37.5 / 24, "[h]:mm", "37:30:00"),
    (45_000, "dd/mm/yy", "2023-03-15"),
    (0.1 + 0.2, "General", "0.3"),
    (-5, "0;[Red](0)", "(5)"),
    (-5, "0;[Red]-0", "-5"),
    (-5, "0.00;[Red]0.00", "-5.00"),
    (-5, "[$€-407]0;[Red][$€-407]0", "-€5"),
    (1234.5, "£#,##0.00", "£1,234.50"),
    (21.5, "0.0°C", "21.5°C"),
    (46_096, 31, "2026-03-15"),
    (-0.0625, "h:mm", "-01:30:00"),
    (0.00071, "mm:ss.00", "0.00071 [in the format mm:ss.00]"),
    (46_096, "[$-411]ge.m.d", "46096 [in the format [$-411]ge.m.d]"),
    ("one\r\ntwo", "General", "one two"),
    (5, ";;;", ""),
    (True, "General", "TRUE"),
    ('<b> & "c" | *d*', "@", '<b> & "c" | *d*'),
]


def test_each_cell_is_in_its_format(book, sheet, read_book):
    for row, (value, code, _) in enumerate(FORMATS):
        sheet.write(row, 0, value, book.add_format({"num_format": code}))

    lines, codes = read_book()

    assert ([text for _, text in csv.reader(lines[1:])], codes) == ([shown for *_, shown in FORMATS], None)


def test_a_table_keeps_its_place_and_hidden_rows_and_columns_are_marked(sheet, read_book):
    for row, values in ((3, ["Item", "Cost", "Price"]), (4, ["Tea", 1, 4]), (7, ["Old", None, 9])):
        sheet.write_row(f"D{row}", values)
    sheet.set_row(6, options={"hidden": True})
    sheet.set_column("E:E", options={"hidden": True})

    assert read_book() == (["Row,D,E (hidden),F", "3,Item,Cost,Price", "4,Tea,1,4", "7 (hidden),Old,,9"], None)


def test_an_error_and_a_formula_s_saved_value_are_shown(sheet, read_book):
    sheet.write_formula("A1", "=NA()", value="#N/A")
    sheet.write_formula("B1", "=7*13", value=91)

    assert read_book() == (["Row,A,B", "1,#N/A,91"], None)


@pytest.mark.parametrize("saved", ["", 0])
def test_a_formula_that_was_never_worked_out_is_given_as_a_formula(sheet, read_book, saved):
    sheet.write_row("A1", [7, 13])
    sheet.write_formula("C1", "=A1*B1", value=saved)

    assert read_book() == (["Row,A,B,C", "1,7,13,=A1*B1 [no saved value]"], "formulas")


def test_the_cells_that_such_a_formula_fills_have_no_stale_zero(sheet, read_book):
    sheet.write_array_formula("A1:A2", "{=B1:B2*2}")

    assert read_book() == (["Row,A", "1,=B1:B2*2 [no saved value] [fills A1:A2]", "2,[see A1]"], "formulas")


@pytest.mark.parametrize(("style", "codes"), [({"num_format": "€0"}, "formats"), ({"bg_color": "red"}, None)])
def test_both_are_told_of_a_conditional_format_that_changes_what_a_cell_says(book, sheet, read_book, style, codes):
    sheet.write("A1", 5)
    sheet.conditional_format("A1", {"type": "no_blanks", "format": book.add_format(style)})

    lines, reported = read_book()

    assert ("[A1 has a conditional format.]" in lines, reported) == (bool(codes), codes)


def test_a_printed_header_and_a_tick_in_a_symbol_font_are_read(book, sheet, read_book):
    sheet.set_header('&C&"Arial,Bold"&12In thousands')
    sheet.write("A1", "ü", book.add_format({"font_name": "Wingdings"}))

    assert read_book() == (["[Printed on each page: In thousands]", "Row,A", "1,✓"], None)


def test_a_merged_value_is_given_once_and_its_other_rows_point_to_it(book, sheet, read_book):
    sheet.merge_range("A1:B2", 100, book.add_format())
    sheet.write_column("C1", ["Leeds", "York"])
    sheet.write("B2", "covered")

    assert read_book() == (["Row,A,C", "1,100 [merged A1:B2],Leeds", "2,[see A1],York"], None)


def test_raised_and_struck_text_comments_and_text_boxes_are_read(book, sheet, read_book):
    sheet.write_rich_string("A1", "10", book.add_format({"font_script": 1}), "6")
    sheet.write("B1", 40, book.add_format({"font_strikeout": True}))
    sheet.write_comment("C1", "Ask for 35")
    sheet.insert_textbox("E1", "In thousands")

    assert read_book() == (["[Text box: In thousands]", "Row,A,B,C", "1,10⁶,~~40~~,[Comment: Ask for 35]"], None)


def test_both_are_told_of_a_picture(sheet, read_book):
    sheet.write("A1", "Total")
    sheet.insert_image("B1", "total.png", {"image_data": io.BytesIO(picture("PNG"))})

    assert read_book() == (["[A picture or object was left out here.]", "Row,A", "1,Total"], "pictures")

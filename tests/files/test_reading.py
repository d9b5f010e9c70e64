"""What the model gets for each kind of file."""

import re
import subprocess
import sys

import pytest
from PIL import Image

from agentickit_pai import Limits

from .attaching import SAMPLES, changed, file, picture, problems

SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("name", "media_type", "encoding", "text"),
    [
        ("query.sql", "", "utf-8", "select 'Zoë' from staff;"),
        ("query.sql", "application/sql", "utf-8-sig", "select 1;"),
        ("main.ts", "video/mp2t", "utf-8", "export const one = 1;"),
        ("logo.svg", "image/svg+xml", "utf-8", "<svg/>"),
        ("menu.xls", "application/vnd.ms-excel", "utf-16", "item\tprice\nCrème\t4"),
        ("build.log", "", "utf-8", "\x1b[32m✓\x1b[0m built"),
        ("cars.csv", "text/csv", "ascii", "BMW,Audi"),
        ("keys.csv", "text/csv", "ascii", "1,+ZeVnLIqe-\n2,+2D0-"),
        ("format.lisp", "", "ascii", "a ~{<:Ky~} b"),
    ],
)
def test_text_is_read_whatever_its_type_and_encoding(read, name, media_type, encoding, text):
    assert read(file(name, text.encode(encoding), media_type)) == (f'The file "{name}":\n{text}', None)


@pytest.mark.parametrize(
    ("encoding", "name", "text"),
    [
        ("cp1252", "windows-1252", "Name;Ort;Betrag\nMüller;Köln;45,20 €"),
        ("cp1252", "windows-1252", "Name;Ort;Betrag" + "\nMüller;Köln;45,20 €" * 500),
        ("cp1252", "windows-1252", "nom;ville;prix" + "\nHélène;Besançon;12,50 €" * 50),
        ("cp1252", "windows-1252", "nombre;ciudad;importe" + "\nMuñoz;Málaga;3,00 €" * 50),
        ("cp932", "shift_jis", "1,Item,London\n" * 800 + "900,青木商店,東京都港区\n901,森田工業,大阪市北区"),
        ("cp949", "euc-kr", "이름,도시\n김철수,서울\n똠방각하,부산"),
        ("cp1251", "windows-1251", "Имя;Город\nИванов;Москва"),
        ("cp874", "windows-874", "ชื่อ,เมือง" + "\nสมชาย,กรุงเทพ" * 5),
    ],
    ids=lambda value: value[:12],
)
def test_a_legacy_encoding_is_read_and_named(read, encoding, name, text):
    shown, codes = read(file("a.csv", text.encode(encoding), "application/vnd.ms-excel"))

    assert shown.startswith(f'The file "a.csv":\n{text}\n\n[')
    assert (f"It was read as {name}," in shown, codes) == (True, f"encoding:{name}")


def test_a_guess_from_too_few_letters_is_named_to_the_model_and_the_page(read):
    text, codes = read(file("a.csv", "item,price\nTea,£5\n".encode("cp1252")))

    assert f"It was read as {codes.removeprefix('encoding:')}, so some characters may be wrong" in text


def test_an_export_that_pads_its_fields_with_nul_is_text(read):
    assert read(file("a.csv", b"Ada\0\0,12\x0034")) == ('The file "a.csv":\nAda  ,12 34', None)


def test_the_encoding_is_not_taken_from_a_plain_start(read):
    text, _ = read(file("long.txt", ("word " * 45_000 + "品名").encode()))

    assert text.endswith("word 品名")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("menu.docx", "# Menu\n\nCrème brûlée is new.\n\n| Dish | Price |\n| --- | --- |\n| Scone | 4 |"),
        ("menu.pptx", "## Slide 1\n\n## Menu\n\n- Crème brûlée is new.\n\n> Smile."),
        (
            "menu.xlsx",
            '## Menu\nRow,A,B,C\n1,Dish,Price,Since\n2,Crème brûlée,0.3,2024-02-01\n3,"Tea, green",4\n\n'
            "## Staff\nRow,A\n1,Ada\n\n## Costs\n[This sheet is hidden, and was left out.]",
        ),
    ],
)
def test_an_office_file_is_read_as_text_with_or_without_its_name(read, name, text):
    assert read(file(name)) == (f'The file "{name}":\n{text}', None)
    assert read(file("download", (SAMPLES / name).read_bytes(), "text/plain"))[0].endswith(text)


@pytest.mark.parametrize("name", ["menu.doc", "menu.xls", "menu.ods"])
def test_of_another_office_format_both_are_told_that_it_is_read_as_plain_text(read, name):
    text, codes = read(file(name))

    assert ("Crème brûlée" in text, "Only the plain text" in text, codes) == (True, True, "plain-text")
    assert "Costs" not in text


def test_an_rtf_is_read_without_its_markup_and_a_symbol_that_is_lost_is_marked(read):
    text, codes = read(file("a.rtf", rb"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 Take 25 \u-3987?g.\par}", "text/rtf"))

    assert (text.splitlines()[1], codes) == ("Take 25 [symbol]g.", "plain-text symbols")


@pytest.mark.parametrize(
    "body",
    [
        rb"Pay {\deleted 10}{\revised 20} euros",
        rb"Pay \deleted 10\deleted0 20 euros",
        rb"Pay \v 1\'e9\u8364?\{\emdash {\b 0}\plain 20 euros",
        rb"Pay {\v\deleted 1\deleted0 0{\v0 20}}{\v{\*\bkmkstart here}} euros",
        rb"{\*\objdata\bin3 }\v}Pay 20 euros",
    ],
)
def test_an_rtf_s_deleted_and_hidden_text_is_left_out(read, body):
    text, _ = read(file("a.rtf", rb"{\rtf1\ansi %b\par}" % body, "text/rtf"))

    assert text.splitlines()[1] == "Pay 20 euros"


def test_an_open_document_s_hidden_text_is_left_out(read):
    style = (
        b'<style:style style:name="H" style:family="text"><style:text-properties text:display="none"/></style:style>'
    )
    words = (
        b'<text:section text:display="none"><text:p>Draft</text:p></text:section>'
        b'<text:p>Pay <text:span text:style-name="H">10</text:span>20 to Ada'
    )

    def with_hidden_text(xml):
        return re.sub(b"(?=</office:automatic-styles>)", style, xml).replace(b"<text:p>Ada", words)

    text, _ = read(changed("menu.ods", "content.xml", with_hidden_text))

    assert ("Pay 20 to Ada" in text, "Draft" in text) == (True, False)


def test_a_comment_in_an_open_document_is_kept_apart_from_the_text(read):
    comment = (
        b"<office:annotation><dc:creator>Reviewer</dc:creator><text:p>Or 5</text:p></office:annotation><text:p>Ada"
    )

    text, _ = read(changed("menu.ods", "content.xml", lambda xml: xml.replace(b"<text:p>Ada", comment)))

    assert "[Comment by Reviewer: Or 5]" in text


def test_a_large_open_sheet_is_cut(read):
    rows = b"<table:table-row><table:table-cell><text:p>x</text:p></table:table-cell></table:table-row>" * 2_000
    large = changed("menu.ods", "content.xml", lambda xml: re.sub(b"(?=<table:table-row)", rows, xml, count=1))

    text, codes = read(large, limits=Limits(file_characters=6_000))

    assert (100 < text.count("| x |") <= 1_000, codes) == (True, "cut plain-text")


def with_body(body):
    return changed(
        "menu.docx", "word/document.xml", lambda xml: re.sub(rb"(?s)(?<=<w:body>).*(?=</w:body>)", body, xml)
    )


def with_rows(rows):
    return changed("menu.xlsx", SHEET, lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


UNREADABLE = {
    "a program": (lambda: file("setup.exe", b"MZ\x90\0" + bytes(99)), "unsupported", "this model cannot read it"),
    "bytes called text": (lambda: file("a.txt", bytes(range(256)), "text/plain"), "unsupported", "cannot read it"),
    "a film": (lambda: file("a.mp4", bytes(99), "video/mp4"), "not-for-model", "this model cannot read it"),
    "a password": (lambda: file("locked.xlsx"), "password", "it is protected by a password"),
    "half a document": (lambda: file("a.docx", (SAMPLES / "menu.docx").read_bytes()[:5_000]), "damaged", "damaged"),
    "half a photo": (lambda: file("a.heic", picture("HEIF")[:200]), "damaged", "it is damaged"),
    "no text": (lambda: with_body(b""), "empty", "it is empty"),
    "a zip bomb": (lambda: with_body(b" " * 140_000_000), "too-large", "it is too large"),
    "too many pixels": (
        lambda: file("a.tiff", picture("TIFF", Image.new("1", (9_000, 9_000)), compression="group4")),
        "too-large",
        "it is too large",
    ),
}


@pytest.mark.parametrize(("make", "problem", "told"), UNREADABLE.values(), ids=UNREADABLE)
def test_the_model_and_the_page_are_told_why_a_file_is_left_out(read, make, problem, told):
    text, reported = read(make())

    assert (reported, "was left out" in text, told in text) == (problem, True, True)


def test_a_cell_in_the_far_corner_of_a_sheet_is_read(read):
    text, problem = read(with_rows(b'<row r="1048576"><c r="CV1048576"><v>1</v></c></row>'))

    assert ("Row,A,B,C,CV\n" in text, "\n1048576,,,,1\n" in text, problem) == (True, True, None)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_a_converter_that_would_fill_the_memory_is_stopped(read, tmp_path, monkeypatch):
    (tmp_path / "anydoc.py").write_text("bytearray(2 * 1024**3)")
    monkeypatch.syspath_prepend(tmp_path)

    assert read(changed("menu.docx"))[1] == "too-large"


def test_a_long_id_in_a_sheet_keeps_its_digits(read):
    text, _ = read(with_rows(b'<row r="4"><c r="A4"><v>1234567890123456</v></c></row>'))

    assert "\n4,1234567890123456\n" in text


def test_a_large_sheet_is_cut_at_the_limit(read):
    rows = b"".join(b'<row r="%d"><c r="A%d"><v>%d</v></c></row>' % (at, at, at) for at in range(4, 5_000))

    text, problem = read(with_rows(rows), limits=Limits(file_characters=1_000))

    shown, note = text.removeprefix('The file "menu.xlsx":\n').split("\n\n[")
    assert (900 < len(shown) <= 1_000, "Only the start" in note, problem) == (True, True, "cut")
    assert re.fullmatch(r"(\d+),\1", shown.splitlines()[-1])


@pytest.mark.parametrize(("count", "problem"), [(10, None), (11, "cut")])
def test_text_is_cut_only_past_the_limit_and_between_characters(read, count, problem):
    text, reported = read(file("a.txt", ("😀" * count).encode("utf-16")), limits=Limits(file_characters=10))

    assert (text.count("😀"), "\ufffd" in text, reported) == (10, False, problem)


def test_a_conversion_that_takes_too_long_is_given_up(read, tmp_path, monkeypatch):
    (tmp_path / "anydoc.py").write_text("import time; time.sleep(600)")
    monkeypatch.syspath_prepend(tmp_path)

    text, problem = read(changed("menu.docx"), limits=Limits(file_seconds=0.1))

    assert (problem, "took too long" in text) == ("timed-out", True)


def test_a_converter_that_crashes_costs_only_its_file(read, tmp_path, monkeypatch):
    (tmp_path / "anydoc.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGSEGV)")
    monkeypatch.syspath_prepend(tmp_path)

    assert read(changed("menu.docx"))[1] == "damaged"


@pytest.fixture
def without_the_extra(tmp_path, monkeypatch):
    (tmp_path / "anydoc.py").write_text("raise ModuleNotFoundError('No module named anydoc')")
    monkeypatch.syspath_prepend(tmp_path)


def test_without_the_extra_the_log_names_the_fix(read, without_the_extra, caplog):
    assert read(changed("menu.docx"))[1] == "no-converter"
    assert 'pip install "agentickit-pai[files]"' in caplog.text


def test_without_the_extra_a_model_that_takes_word_files_still_gets_them(
    chat, provider, without_the_extra, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "key")

    (talk := chat(model="openai/gpt-6-luna")).say("Read", document := changed("menu.docx"))

    assert (document["url"].partition(",")[2] in str(provider.last), problems(talk)) == (True, {})


def test_a_file_is_converted_once_and_the_prompt_stays_the_same(chat, provider, monkeypatch):
    started, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *given, **options: started.append(given) or run(*given, **options))
    talk = chat()

    talk.say("Read", changed("menu.docx"))
    first = provider.last["messages"]
    talk.say("And then?")

    assert (len(started), provider.last["messages"][:1]) == (1, first)

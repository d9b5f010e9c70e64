"""A PDF goes as it is to a model that takes it, and otherwise as its text."""

import io
import json

import pypdfium2
import pytest

from agentickit_pai import Limits
from tests.support.providers import KEYS, Answer
from tests.support.talk import Talk, long
from tests.support.wire import text_of

from .attaching import SAMPLES, file, picture, problems

TAKES_NO_PDF = "groq/llama-3.3-70b-versatile"
STATEMENT = file("statement.pdf")
SCAN = picture("PDF")
FORM = b"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]/DR<</Font<</F 5 0 R>>>>>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Annots[4 0 R]>> endobj
4 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(sum)/V(Claimed 4417)/F 4/Rect[9 99 199 129]/DA(/F 12 Tf 0 g)>> endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>"""


@pytest.fixture
def as_text(read, monkeypatch):
    monkeypatch.setenv(KEYS["groq"], "key")
    return lambda attached: read(attached, model=TAKES_NO_PDF)


def test_a_model_that_takes_no_pdf_gets_its_text_with_a_table_s_columns(as_text):
    text, codes = as_text(STATEMENT)

    assert ("|3 May|Refund||20.00|" in text, "Only the text of the file" in text, codes) == (True, True, "pdf-text")


def test_what_was_typed_into_a_form_is_read(as_text):
    assert "Claimed 4417" in as_text(file("claim.pdf", FORM))[0]


def test_a_number_that_is_alone_on_its_line_is_not_taken_for_the_page_s(as_text):
    lines = ["Invoice for the work done in May", "Quantity", "12", "Balance due", "450", "Total", "87"]
    heights = (700, 660, 640, 600, 580, 60, 40)
    drawn = "".join(f"BT /F 12 Tf 72 {y} Td ({line}) Tj ET " for y, line in zip(heights, lines, strict=True))
    page = b"/MediaBox[0 0 612 792]/Resources<</Font<</F 5 0 R>>>>/Contents 6 0 R"
    stream = f"6 0 obj <</Length {len(drawn)}>> stream\n{drawn}\nendstream endobj\ntrailer".encode()
    invoice = FORM.replace(b"/MediaBox[0 0 300 300]/Annots[4 0 R]", page).replace(b"trailer", stream)

    assert " ".join(lines) in " ".join(as_text(file("invoice.pdf", invoice))[0].split())


def test_a_scan_is_named_as_one(as_text):
    assert as_text(file("scan.pdf", SCAN))[1] == "scanned"


def test_a_scanned_page_costs_only_itself(as_text):
    mixed = pypdfium2.PdfDocument(SCAN)
    mixed.import_pages(pypdfium2.PdfDocument((SAMPLES / "statement.pdf").read_bytes()))
    mixed.save(data := io.BytesIO())

    text, _ = as_text(file("mixed.pdf", data.getvalue()))

    assert ("[Page 1]\n[This page has no text." in text, "Refund" in text.partition("[Page 2]")[2]) == (True, True)


def test_the_report_follows_the_model(llm, endpoint, keeping, monkeypatch):
    monkeypatch.setenv(KEYS["groq"], "key")
    monkeypatch.setenv(KEYS["anthropic"], "key")
    chat = Talk(endpoint(**keeping, model=TAKES_NO_PDF), is_stored="chats" in keeping)
    chat.say("Read", STATEMENT)
    assert problems(chat) == {"statement.pdf": "pdf-text"}

    chat.url = endpoint(**keeping, model="anthropic/claude-haiku-4-5")
    chat.say("And now?")

    assert problems(chat) == {}


def refuse(provider, attached, error):
    data = attached["url"].partition(",")[2]
    provider.intercept = lambda body: Answer(status=400, error=error) if data in json.dumps(body) else Answer("Fine.")


@pytest.mark.parametrize("error", ["prompt is too long: 300251 tokens > 200000 maximum", "At most 100 PDF pages."])
def test_a_pdf_that_is_too_much_goes_as_text_and_the_chat_stays_whole(provider, talk, error):
    refuse(provider, STATEMENT, error)
    chat, words = talk(limits=Limits(context_tokens=200_000)), long("early", 3_000)
    chat.say(words, small := file("claim.pdf", FORM))

    assert text_of(chat.say("Read", STATEMENT)) == "Fine."
    chat.say("And then?")

    prompt = json.dumps(provider.last)
    assert (words in prompt, "Refund" in prompt, small["url"].partition(",")[2] in prompt) == (True, True, True)
    assert (problems(chat), len(provider.received)) == ({"statement.pdf": "pdf-refused"}, 4)


def test_a_scan_that_does_not_fit_is_left_out(provider, talk):
    refuse(provider, scan := file("scan.pdf", SCAN), "prompt is too long: 300251 tokens > 200000 maximum")
    chat = talk()

    assert (text_of(chat.say("Read", scan)), problems(chat)) == ("Fine.", {"scan.pdf": "no-room"})

"""The model gets what a Word document shows."""

import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from .attaching import picture, saved


def run(text, properties=""):
    content = text if text.startswith("<") else f'<w:t xml:space="preserve">{text}</w:t>'
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def symbol(font, code):
    return run(f'<w:sym w:font="{font}" w:char="{code}"/>')


def field(name, data):
    begin = f'<w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar>'
    return run(begin) + run(f"<w:instrText> {name} </w:instrText>") + run('<w:fldChar w:fldCharType="end"/>')


def check_box(data):
    return field("FORMCHECKBOX", f"<w:checkBox>{data}</w:checkBox>")


@pytest.fixture
def read_document(read):
    def read_document(document):
        text, codes = read(saved("a.docx", document))
        return text.splitlines()[1:], codes

    return read_document


LINES = {
    "3‑5 days": run("3") + run("<w:noBreakHyphen/>") + run("5 days"),
    "25 μg": run("25 ") + symbol("Symbol", "F06D") + run("g"),
    "5 μl": run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("l"),
    "−18": symbol("Symbol", "F02D") + run("18"),
    "Paid ☑": run("Paid ") + symbol("Wingdings 2", "0052"),
    "10⁶": run("10") + run("6", '<w:vertAlign w:val="superscript"/>'),
    "10⁻³": run("10") + run("-3", '<w:rStyle w:val="Exponent"/>'),
    "10⁹": run("10") + run("9", '<w:position w:val="8"/>'),
    "2^(n)": run("2") + run("n", '<w:vertAlign w:val="superscript"/>'),
    "H₂O": run("H") + run("2", '<w:vertAlign w:val="subscript"/>') + run("O"),
    "Insured ☒": run("Insured ") + check_box('<w:default w:val="0"/><w:checked/>'),
    "Smoker ☐": run("Smoker ") + check_box('<w:default w:val="1"/><w:checked w:val="0"/>'),
    "Gold": field(
        "FORMDROPDOWN",
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Basic"/><w:listEntry w:val="Gold"/></w:ddList>',
    ),
    "25 μm": run("25 ") + field('SYMBOL 109 \\f "Symbol" \\s 12', "") + run("m"),
    "山田様": run(f"<w:ruby><w:rt>{run('やまだ')}</w:rt><w:rubyBase>{run('山田')}</w:rubyBase></w:ruby>") + run("様"),
    "30": run("1", "<w:vanish/>") + run("30"),
    "~~40~~ 35": run("40", "<w:strike/>") + run(" 35"),
    "14": '<w:del w:id="1">' + run("<w:delText>60</w:delText>") + '</w:del><w:ins w:id="2">' + run("14") + "</w:ins>",
    r"$\frac{1}{2}$": "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>"
    "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
}


def test_symbols_positions_and_form_fields_read_as_they_are_shown(read_document):
    document = docx.Document()
    raised = document.styles.add_style("Raised", WD_STYLE_TYPE.CHARACTER)
    raised.font.superscript = True
    document.styles.add_style("Exponent", WD_STYLE_TYPE.CHARACTER).base_style = raised
    for xml in LINES.values():
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'm')}>{xml}</w:p>"))

    lines, codes = read_document(document)

    assert (list(filter(None, lines)), codes) == (list(LINES), None)


def test_a_symbol_of_an_unknown_font_is_marked(read_document):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{symbol('Acme', 'F041')}{run('5')}</w:p>"))

    lines, codes = read_document(document)

    assert (lines[0], codes) == ("[symbol]5", "symbols")


def test_a_comment_follows_the_words_that_it_is_on(read_document):
    document = docx.Document()
    document.add_comment(document.add_paragraph("Pay within 60 days.").runs, "We agreed on 14", author="Reviewer")

    assert read_document(document) == (["Pay within 60 days. [Comment by Reviewer: We agreed on 14]"], None)


def test_numbered_clauses_count_on_past_other_text(read_document):
    document = docx.Document()
    for text, style in (("Term", "List Number"), ("A year.", None), ("Notice", "List Number"), ("Why", "List Bullet")):
        document.add_paragraph(text, style)

    lines, codes = read_document(document)

    assert (list(filter(None, lines)), codes) == (["1. Term", "A year.", "2. Notice", "- Why"], None)


def item(document, text, list_id, properties=""):
    numbering = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{list_id}"/></w:numPr>'
    xml = f"<w:p {nsdecls('w')}><w:pPr>{numbering}{properties}</w:pPr>{run(text)}</w:p>"
    document.element.body.sectPr.addprevious(parse_xml(xml))


def new_list(document, kind, text, count=1):
    numbering, level = document.part.numbering_part.element, f'<w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/>'
    name = len(numbering) + 100
    xml = (
        f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{name}"><w:lvl w:ilvl="0"><w:start w:val="1"/>{level}</w:lvl>'
    )
    numbering.insert(0, parse_xml(f"{xml}</w:abstractNum>"))
    return [numbering.add_num(name).numId for _ in range(count)]


def test_a_deleted_clause_has_no_number_and_a_list_counts_on_in_its_copy(read_document):
    document = docx.Document()
    first, copy = new_list(document, "decimal", "%1.", count=2)
    item(document, "Scope", first)
    item(document, "<w:delText>Penalty</w:delText>", first, '<w:rPr><w:del w:id="1"/></w:rPr>')
    item(document, "Payment", first)
    document.add_paragraph("In euros.")
    item(document, "Notice", copy)

    assert list(filter(None, read_document(document)[0])) == ["1. Scope", "2. Payment", "In euros.", "3. Notice"]


def test_a_bullet_that_is_a_tick_or_a_cross_is_kept(read_document):
    document = docx.Document()
    item(document, "Alarm", *new_list(document, "bullet", "✓"))
    item(document, "Sprinkler", *new_list(document, "bullet", "✗"))

    assert list(filter(None, read_document(document)[0])) == ["- ✓ Alarm", "- ✗ Sprinkler"]


def test_a_table_s_row_in_a_content_control_is_read(read_document):
    document = docx.Document()
    first, second = document.add_table(2, 1).rows
    first.cells[0].text, second.cells[0].text = "Setup", "Licence"
    second._tr.addprevious(control := parse_xml(f"<w:sdt {nsdecls('w')}><w:sdtPr/><w:sdtContent/></w:sdt>"))
    control[1].append(second._tr)

    assert "| Licence |" in read_document(document)[0]


def test_the_headers_and_footers_that_are_shown_are_read_once(read_document):
    document = docx.Document()
    (section,) = document.sections
    section.header.paragraphs[0].text = "Invoice 2026-114"
    section.footer.paragraphs[0].text = "IBAN DE02"
    section.first_page_header.paragraphs[0].text = "Invoice 2019-001"
    document.add_paragraph("Total: 40")
    document.add_section()

    lines, _ = read_document(document)

    assert " ".join(filter(None, lines)) == (
        "[Page header:] Invoice 2026-114 [End] Total: 40 [Page footer:] IBAN DE02 [End]"
    )


@pytest.mark.parametrize("is_in_header", [False, True])
def test_both_are_told_of_a_picture(read_document, is_in_header):
    document = docx.Document()
    place = document.sections[0].header if is_in_header else document
    place.add_paragraph("Total: ").add_run().add_picture(io.BytesIO(picture("PNG")))

    lines, codes = read_document(document)

    assert ("Total: [A picture or object was left out here.]" in lines, codes) == (True, "pictures")

import base64
import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.ccda import is_ccda, read_ccda
from tdg_spark.formats.notes.rich_text import MARKUP, plain_text

FONTS = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fswiss\fcharset0 Arial;}"
    r"{\f1\fnil\fcharset2{\*\panose 05}Symbol;}{\f2\fnil\fcharset204 Arial Cyr;}}"
    r"{\colortbl;\red0\green0\blue0;}{\*\generator Riched20;}\pard\f0\fs20 "
)
ROWS = "Date\tEvent\n03/04/2020\tCT scan\n03/09/2020\tBiopsy"


def rtf(body):
    return FONTS + body + "}"


@pytest.mark.parametrize(
    "text",
    [
        "BP <120, K >5",
        "Seen by <NAME> at <ADDRESS> on <DATE>, <TIME>. <TITLE>",
        "<PHI>John</PHI> had H&P; R&D; D&C; am&pm; gravida&para; pros&cons &nbsp",
        "pain <a week and K >5\r\n\r\n  <B> knees, HR <b 60 <P> {\\b x} \\par",
        "  <<redacted>> <!-- x --> Write to <a@example.org>\n",
        "The <ClinicalDocument> was sent.",
        "",
    ],
)
def test_plain_text_is_untouched(text):
    assert plain_text(text) == text


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("BP &lt;120 &amp; K &#62;5,&nbsp;R&D;\n  39&deg;", "BP <120 & K >5, R&D;\n  39°"),
        ("H&amp;amp;P &lt;NAME&gt;", "H&P <NAME>"),
        ("&lt;p&gt;Fever&lt;/p&gt;&lt;p&gt;K &amp;gt;5&lt;/p&gt;", "Fever\n\nK >5"),
        (
            "<p>Dr <NAME>: BP <120,\nK >5, H&P, pros&cons",
            "Dr <NAME>: BP <120, K >5, H&P, pros&cons",
        ),
        ("<p>Pain <a week and K >5 <a href='x'>here</a></p>", "Pain <a week and K >5 here"),
        ("<b>HPI:</b> fever\n\n3/4/20\tCT\n3/9/20\tMRI", "HPI: fever\n\n3/4/20\tCT\n3/9/20\tMRI"),
        ("Fever<BR>\r\nCough<br/>\n<br>\nRash", "Fever\nCough\n\nRash"),
        ('<div style="white-space: pre-wrap">a\n<div>b</div>c\nd</div>e\nf', "a\nb\nc\nd\ne f"),
        ("<ol>\n<li>3/4/20: CT</li>\n<li>3/9/20: MRI</li></ol>", "3/4/20: CT\n3/9/20: MRI"),
        (
            "<table><tr><th>Date<th>Event</tr>\n<tr>\n<td>\n<p>03/04/2020<o:p></o:p></p></td>"
            "<td><p>CT scan</p></td></tr><tr><td><div>03/09/2020<br></div><td><ul><li>Biopsy</ul>",
            ROWS,
        ),
        ("<p>Labs<table><tr><td><td>a<tr><td>K<td><td>4</table>x", "Labs\n\n\ta\nK\t\t4\n\nx"),
        ("<table><tr><td><p>HPI:</p>fever<br>cough</td></tr></table>", "HPI:\n\nfever\ncough"),
        ("<!DOCTYPE html><html><!--[if mso]><xml>1</xml><![endif]--><body>Gout", "Gout"),
        (
            rtf(r"{\b HPI:} Fi\'e8vre\par" "\r\n" r"BP <120\line K\~>5\par"),
            "HPI: Fièvre\nBP <120\nK >5",
        ),
        (rtf(r"\u8805? 3 \u-10179?\u-8638? {\f2\'e1\'ee\'eb\'fc} \{a\}"), "≥ 3 🙂 боль {a}"),
        (
            rtf(r"50 {\f1 m}g, {\f1\'b3}3, \u-3987?g, 10{\super 9}, 3{\super rd}"),
            "50 µg, ≥3, µg, 10^9, 3rd",
        ),
        (rtf(r"No {\deleted pain\par }{\v 12\u8805?}fever \v x\v0 today"), "No fever today"),
        (rtf(r"a{\pict\wmetafile8 00ff}{\pict\bin3 }{}}b"), "ab"),
        (
            rtf(r'See {\field{\*\fldinst{HYPERLINK "http://x"}}{\fldrslt{\ul CT}}} now'),
            "See CT now",
        ),
        (
            rtf(r"{\pntext 1.\tab}{\*\pn{\pntxta.}}Gout\par{\listtext 2.\tab}Flu"),
            "1.\tGout\n2.\tFlu",
        ),
        (rtf(r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box}}{\shprslt Box}}"), "Box"),
        (
            rtf(
                r"Course\par\trowd\cellx1\cellx2\intbl Date\cell Event\cell\row "
                r"\trowd 03/04/2020\par\cell CT scan\cell\row 03/09/2020\cell Biopsy\cell\row "
                r"\pard a|b"
            ),
            f"Course\n{ROWS}\na|b",
        ),
        (r"{\rtf1{\fonttbl\f0\fnil Segoe UI Symbol;" + r"\f1\fcharset0 " * 999 + r"}\f0 mg}", "mg"),
        (f"\ufeff{rtf('One')}\r\n\0{rtf('Two')} Signed", "One\n\nTwo\n\nSigned"),
    ],
)
def test_markup(marked, text):
    assert plain_text(marked) == text
    assert re.search(MARKUP, marked)


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        (FONTS + "Smith has", "cut short"),
        (rtf(r"Smith \'81"), "code page"),
        (rtf(r"Smith \u-10179?"), "malformed"),
        ("<p>a</p><!-- Smith", "cut short"),
        ("<p>a</p><style>Smith", "cut short"),
        ("<ClinicalDocument><title>Smith", "malformed at line 1"),
        ('<!DOCTYPE a [<!ENTITY b "Smith">]><ClinicalDocument >&b;', "entities"),
    ],
)
def test_markup_that_cannot_be_read_is_refused_without_its_text(marked, reason):
    with pytest.raises(TdgError, match=reason) as refusal:
        plain_text(marked)
    assert "Smith" not in str(refusal.value)


PIECES = r"< > & ; / { } \ \' 8 a b p br td tr table amp lt # \u \uc \bin \cell \row <![ <!-- \f1"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", r"{\rtf1", "</p>"])).map("".join))
def test_any_text_is_read_or_refused_and_changes_only_if_it_has_the_mark(text):
    try:
        is_changed = plain_text(text) != text
    except TdgError:
        is_changed = True
    assert not is_changed or re.search(MARKUP, text)


def ccda(body, ids='<id root="1.2" extension="p7"/>', time="20200310233000-0500"):
    return (
        '\ufeff<?xml version="1.0" encoding="UTF-16"?>\n<?xml-stylesheet href="a"?><!-- b -->\n'
        f'<ClinicalDocument xmlns="urn:hl7-org:v3"><effectiveTime value="{time}"/>'
        f"<recordTarget><patientRole>{ids}<patient><name>Smith</name></patient></patientRole>"
        f"</recordTarget><component>{body}</component></ClinicalDocument>"
    )


SECTIONS = """<structuredBody><component><section><title>Hospital Course</title><text>
  <paragraph>No <content revised="delete">pain</content><content>fever</content>,
    BP &lt;120.</paragraph>
  <table><thead><tr><th>Date</th><th>Event</th></tr></thead><tbody>
    <tr><td><paragraph>03/04/2020</paragraph></td><td><content ID="a"/>CT scan</td></tr>
    <tr><td>03/09/2020</td><td>Biopsy<br/></td></tr></tbody></table></text>
  <entry><act><text>Coded</text></act></entry>
  <component><section><title>Plan:</title><text><list><item>MRI</item><item>Rest</item></list>
  </text></section></component></section></component>
  <component><section><text>One\nTwo</text></section></component></structuredBody>"""


def test_a_ccda_document_gives_its_narrative_patient_and_day():
    text = f"Hospital Course:\nNo fever, BP <120.\n\n{ROWS}\n\nPlan:\nMRI\nRest\n\nOne\nTwo"
    assert is_ccda(ccda(SECTIONS))
    assert read_ccda("a/b.XML", ccda(SECTIONS))[:5] == ("a/b", "p7", "2020-03-10", text, None)
    assert plain_text(ccda(SECTIONS)) == text


@pytest.mark.parametrize(
    ("ids", "patient"),
    [
        ('<id root="2.16.840.1.113883.4.1" extension="1"/><id root="1.2" extension="p"/>', "p"),
        ('<id nullFlavor="UNK" extension="0"/><id root="1.2"/>', None),
        ('<id root="0a-1b"/>', "0a-1b"),
    ],
)
def test_a_ccda_patient(ids, patient):
    assert read_ccda("a", ccda(SECTIONS, ids)).patient_id == patient


def test_an_unstructured_ccda_document():
    def read(attributes, content):
        return read_ccda("a", ccda(f"<nonXMLBody><text {attributes}>{content}</text></nonXMLBody>"))

    encoded = base64.b64encode(rtf("Gout").encode()).decode()
    assert read('mediaType="text/rtf" representation="B64"', encoded).text == "Gout"
    assert read("", "Fièvre\nGout").text == "Fièvre\nGout"
    scan = read('mediaType="application/pdf" representation="B64"', encoded)
    link = read("", '<reference value="a.txt"/>')
    for note in (scan, link):
        assert (note.patient_id, note.text) == ("p7", None)
        assert "no narrative" in note.problem


def test_a_dated_row_of_a_table_dates_its_events(starter):
    rows = [("03/14/2020", "Colonoscopy"), ("04/19/2020", "Right hemicolectomy")]
    page = "".join(f"<tr><td><p>{day}</p></td><td><p>{what}</p></td></tr>" for day, what in rows)
    text = plain_text(f"<table>{page}</table>")
    parse = starter.parse(text, datetime.date(2021, 1, 1))
    days = {text[it.start_char : it.end_char]: str(it.earliest) for it in parse.timeline}
    assert days == {"Colonoscopy": "2020-03-14", "hemicolectomy": "2020-04-19"}

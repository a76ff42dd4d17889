import io

import pytest

from spacy_xling.corpus import xml_tree
from spacy_xling.errors import XlingError


def parsed(text):
    return list(xml_tree.elements(io.BytesIO(text.encode()), "sample", ["a"], ["b"]))


def test_elements_have_their_lines_and_text():
    first, second = parsed('<r>\n<a n="1"><b> x &amp; <i>y</i></b></a>\n<a/></r>')
    assert (first.get("n"), first.below("b")[0].text, second.line) == ("1", "x & y", 3)


def test_no_entity_is_resolved(tmp_path):
    (tmp_path / "other.dtd").write_text('<!ENTITY e "text">')
    place = (tmp_path / "other.dtd").as_uri()
    for doctype in ('[<!ENTITY e "x">]', f'[<!ENTITY e SYSTEM "{place}">]', f'SYSTEM "{place}"'):
        with pytest.raises(XlingError, match="never resolved"):
            parsed(f"<!DOCTYPE a {doctype}><a><b>&e;</b></a>")


def test_limits(monkeypatch):
    assert parsed("<a>" * xml_tree.DEEPEST + "</a>" * xml_tree.DEEPEST)
    with pytest.raises(XlingError, match="nested over"):
        parsed("<a>" * (xml_tree.DEEPEST + 1))
    monkeypatch.setattr(xml_tree, "LONGEST_TAG", 50)
    with pytest.raises(XlingError, match="does not end"):
        parsed("<a><!--" + "x" * 100)
    monkeypatch.setattr(xml_tree, "LARGEST", 100)
    with pytest.raises(XlingError, match="unpacks to over"):
        parsed("<a>" + " " * 100 + "</a>")


def test_damage_is_located():
    with pytest.raises(XlingError, match=r"line 2: the XML is damaged \(mismatched tag\)"):
        parsed("<a>\n<b></a>")

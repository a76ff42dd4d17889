import io
import zipfile

import pytest
from fieldwork import read, tagged

from spacy_xling.errors import XlingError


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7\n\xe2\xe3", "a PDF file"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("corpus.txt"), "unzip it"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or locked Excel or Word file"),
        ("#FORMAT=WebAnno TSV 3.3\n\n1-1\t0-2\tmi\tPRON\n", "WebAnno TSV.*Export CoNLL-U"),
        ('<?xml version="1.0"?>\n<TEI>\n<w pos="N">a</w>\n<w pos="V">b</w></TEI>', "TEI XML"),
        ('<!-- <a> -->\n<corpus>\n\t<t w="a" pos="N"/>\n</corpus>', "starts with <corpus>"),
        ("<lift><entry>a</entry></lift>".encode("utf-16"), "LIFT lexicon"),
    ],
    ids=range(8),
)
def test_a_file_is_named_for_what_it_is(data, message):
    with pytest.raises(XlingError, match=message):
        read(data)


@pytest.mark.parametrize("body", ["mi\tPRON\ngo\tVERB", "mi/PRON go/VERB"])
def test_tagged_text_inside_markup_is_no_xml_to_refuse(body):
    text = f'<?xml version="1.0"?>\n<doc>\n<s id="1">\n{body}\n</s>\n</doc>\n'
    assert tagged(read(text)) == ["mi/PRON go/VERB"]


def test_a_first_word_in_angle_brackets_is_no_xml():
    assert tagged(read("<unk>/X\n")) == ["<unk>/X"]

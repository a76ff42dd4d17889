"""Files that we know but do not read. The message says what to export instead."""

import re

from ...errors import XlingError
from .. import xml_tree
from ..input_file import InputFile

_AS_TEXT = "Save it as plain text, with word/TAG; or with no tags, and parse it with --raw."
_AS_XLSX = "Save it as an Excel workbook (.xlsx) with no password, or as CSV."
_AS_TABLE = "Export it as CoNLL-U, or as a table with a word and its tag on each line."
_FROM_FLEX = "In FLEx, open the text, and export it with File > Export Interlinear as FLExText."
_FROM_INCEPTION = "Export CoNLL-U from INCEpTION or WebAnno instead."
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# How a file starts, what its first bytes also hold, what it is, and what to do.
_SIGNS = (
    (b"%PDF-", b"", "a PDF file", f"Copy its text out. {_AS_TEXT}"),
    (b"{\\rtf", b"", "a Word document (RTF)", _AS_TEXT),
    (_ZIP, b"word/", "a Word document", _AS_TEXT),
    (_ZIP, b"opendocument.text", "an OpenDocument text", _AS_TEXT),
    (_ZIP, b"opendocument.spreadsheet", "an OpenDocument spreadsheet", _AS_XLSX),
    (_ZIP, b".fwdata", "a backup of a FLEx project", _FROM_FLEX),
    (_OLD_OFFICE, b"", "an old or locked Excel or Word file", f"{_AS_XLSX} From Word: {_AS_TEXT}"),
    (b"#FORMAT=WebAnno", b"", "WebAnno TSV", _FROM_INCEPTION),
)
_ROOTS = {
    "languageproject": ("a whole FLEx project", _FROM_FLEX),
    "lift": ("a LIFT lexicon, in XML", _FROM_FLEX),
    "TEI": ("TEI XML", _AS_TABLE),
    "teiCorpus": ("TEI XML", _AS_TABLE),
    "FoLiA": ("FoLiA XML", _AS_TABLE),
    "XMI": ("UIMA XML", _FROM_INCEPTION),
    "basic-transcription": ("EXMARaLDA XML", "Export it as an ELAN file."),
    "Workbook": ("a spreadsheet in XML", _AS_XLSX),
    "wordDocument": ("a Word document in XML", _AS_TEXT),
    "html": ("a web page, in HTML", _AS_TEXT),
}
_TAGGED_LINE = re.compile(r"\t|\S[/_|\\]\S|^\S+[ ,;]\S+$")


def refuse(file: InputFile) -> None:
    head = file.head.removeprefix(b"\xef\xbb\xbf").lstrip()
    for start, sign, name, remedy in _SIGNS:
        if head.startswith(start) and sign in head:
            raise XlingError(f"{file.origin} is {name}, which we do not read. {remedy}")
    root = xml_tree.root_name(file.head)
    is_word = re.match(rb"<[^<>\s]+>[/_|\\\t ,;]\w", head)  # As <unk>/X is.
    if root and not is_word and not _has_tagged_text(file.head):
        name, remedy = _ROOTS.get(root, (f"XML that starts with <{root}>", _AS_TABLE))
        raise XlingError(f"{file.origin} is {name}. We read FLEx's and ELAN's XML alone. {remedy}")


def _has_tagged_text(head: bytes) -> bool:
    """Vertical files, and word/TAG inside sentence markup, have their tags between the elements."""
    text = head.replace(b"\0", b"").decode(errors="ignore").removeprefix("\ufeff")
    between = re.sub(r"<[^<>]*(>|\Z)", "\n", text).splitlines()
    lines = [line.strip()[:200] for line in between if line.strip()]
    return 2 * sum(bool(_TAGGED_LINE.search(line)) for line in lines) > len(lines)

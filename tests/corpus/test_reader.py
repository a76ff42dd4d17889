import gzip
import random
import re
import unicodedata

import conllu
import pytest
from helpers import DEMO_TREES, converted, rows, validate

from spacy_xling.corpus import chunks, files
from spacy_xling.corpus.reader import Corpus
from spacy_xling.errors import XlingError
from spacy_xling.text.ud import UPOS

SENTENCES = [
    [("#", "SYM"), ("Tá", "VERB"), ('"', "PUNCT"), ("1/2", "NUM"), (",", "PUNCT"), ("_", "SYM")],
    [("a_b|c\\d", "X"), ("/", "PUNCT"), ("x\u2028y", "NOUN"), (";", "PUNCT"), ("<", "SYM")],
    [("Níl", "VERB"), ("sé", "PRON"), ("mór", "ADJ"), (".", "PUNCT")],
]


def lay_out(word, between="\n", end="\n\n", top="", quote=False):
    def cell(form):
        return '"' + form.replace('"', '""') + '"' if quote and form in '",;' else form

    return top + "".join(
        between.join(word.format(n=n, w=cell(w), t=t) for n, (w, t) in enumerate(words, 1)) + end
        for words in SENTENCES
    )


LAYOUTS = {
    "conllu": lay_out("{n}\t{w}\t_\t{t}\t_\t_\t_\t_\t_\t_"),
    "xpos": lay_out("{n}\t{w}\t_\t_\t{t}\t_\t_\t_\t_\t_"),
    "conllx": lay_out("{n}\t{w}\t_\t{t}\t{t}\tcase=x\t_\t_"),
    "tab": lay_out("{w}\t{t}"),
    "tag first": lay_out("{t}\t{w}"),
    "spreadsheet tab": lay_out("{w}\t{t}", end="\n\t\n", top="Word\tPOS\n", quote=True),
    "space": lay_out("{w} {t}"),
    "numbered": lay_out("{n}\t{w}\t{t}"),
    "vertical": lay_out("{w}\t{t}\tlemma", end="\n</s>\n<s>\n", top='<doc id="1">\n<s>\n'),
    "csv": lay_out("{w},{t}", end="\n,\n", quote=True),
    "typed csv": lay_out("{w},{t}"),
    "titled csv": lay_out("{w},{t}", top="My corpus,\n", quote=True),
    "headed csv": lay_out("{n};{t};{w}", end="\n;;\n", top="A title\n\nid;tag;word\n", quote=True),
    **{mark: lay_out(f"{{w}}{mark}{{t}}", " ", "\n") for mark in "/_|\\"},
}
SAVED = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank runs": lambda text: "\n\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "lower-case tags": lambda text: re.sub("|".join(UPOS), lambda tag: tag[0].lower(), text),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def sentences(path, **options):
    text = Corpus([path], **options).text()
    words = list(zip(text.forms.tolist(), (UPOS[tag] for tag in text.tags)))
    return [words[start:end] for start, end in text.bounds]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_however_saved_gives_the_same_words(file, layout, saved):
    assert sentences(file(SAVED[saved](LAYOUTS[layout]))) == SENTENCES


@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_is_written_reads_back_the_same(file, layout):
    written = converted(file(LAYOUTS[layout]))
    assert converted(file(written, "again.conllu")) == written
    assert sentences(file(written, "again.conllu")) == SENTENCES


@pytest.mark.parametrize("layout", ["conllu", "tab", "/"])
def test_chunk_boundaries_change_nothing(file, layout, monkeypatch):
    path = file(LAYOUTS[layout] * 30)
    whole = converted(path)
    monkeypatch.setattr(files, "READ_SIZE", 97)
    monkeypatch.setattr(chunks, "CHUNK_LINES", 11)
    assert converted(path) == whole


def test_an_independent_reader_agrees():
    theirs = conllu.parse(DEMO_TREES.read_text("utf-8"))
    assert sentences(DEMO_TREES) == [[(w["form"], w["upos"]) for w in s] for s in theirs]
    assert Corpus([DEMO_TREES]).trees().heads.tolist() == [w["head"] for s in theirs for w in s]


@pytest.mark.parametrize("content", ["", "\n\n", "\ufeff"])
def test_an_empty_file_has_no_sentences(file, content):
    assert converted(file(content)) == ""
    with pytest.raises(XlingError, match="no words"):
        Corpus([file(content)]).text()


@pytest.mark.parametrize("delimiter", "\t ,")
def test_spaces_in_a_form(file, delimiter):
    text = "New York|PROPN\nis|AUX\nbig|ADJ\n".replace("|", delimiter)
    assert sentences(file(text)) == [[("New York", "PROPN"), ("is", "AUX"), ("big", "ADJ")]]


def test_older_universal_tags_are_read_and_kept_in_xpos(file):
    found = rows(converted(file("agus/CONJ a/PRT ./.\n")))
    assert [row[3:5] for row in found] == [["CCONJ", "CONJ"], ["PART", "PRT"], ["PUNCT", "."]]


def test_composed_and_decomposed_accents_are_one_word(file):
    lines = [f"# sent_id = {n}\n# text = Ọ̀rọ̀\n1\tỌ̀rọ̀\t_\tNOUN\t_\t_\t_\t_\t_\t_\n\n" for n in "12"]
    content = "".join(map(unicodedata.normalize, ("NFC", "NFD"), lines))
    text = Corpus([file(content)]).text()
    assert (len(text.forms.values), len(text.words.values)) == (2, 1)
    assert converted(file(content)) == content


def test_ranges_empty_nodes_and_comments_are_kept(file):
    def line(number, form, tag="_", head="_"):
        return f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t_\t_\tA=b\n"

    content = "# a comment \n#sent_id=a\n# text = del x\n"
    content += line("0.1", "e") + line("1-2", "del") + line(1, "de", "ADP", 0)
    content += line(2, "el", "DET", 0) + line("3-3", "x") + line(3, "x", "X") + "\n"
    assert converted(file(content)) == content
    assert Corpus([file(content)]).trees(complete=False).heads.tolist() == [0, 0, -1]


@pytest.mark.parametrize("joiner", ["\n", " "])
def test_a_file_without_breaks_splits_at_punctuation(file, caplog, joiner):
    tokens = ['"/PUNCT', "a/X", "./PUNCT", '"/PUNCT', "b/X", "?/PUNCT", "!/PUNCT", "c/X"]
    with caplog.at_level("INFO"):
        assert list(map(len, sentences(file(joiner.join(tokens))))) == [4, 3, 1]
    assert "split at final punctuation" in caplog.text


def test_a_sentence_column_and_glue_lines(file):
    path = file("Sentence,Word,POS\n1,a,X\n1,b,X\n2,c,X\n")
    assert list(map(len, sentences(path))) == [2, 1]
    assert "# text = a, b\n" in converted(file("<s>\na\tX\n<g/>\n,\tPUNCT\nb\tX\n</s>\n"))


def test_several_plausible_readings_are_named(file):
    with pytest.raises(XlingError, match="--format slash or --format underscore"):
        sentences(file("a/b_c d/e_f\n"))
    with pytest.raises(XlingError, match="--columns"):
        sentences(path := file("cats\tcat\tNOUN\n"))
    assert sentences(path, columns={"word": "2", "tag": "3"}) == [[("cat", "NOUN")]]
    assert sentences(file("Focal,Clib\na,X\n"), columns={"word": "focal", "tag": "clib"}) == [
        [("a", "X")]
    ]


def test_legacy_encodings_need_naming(file):
    path = file("a\tX\ntá\tVERB\n".encode("cp1252"))
    with pytest.raises(XlingError, match=r"line 2: .*--encoding"):
        sentences(path)
    assert sentences(path, encoding="cp1252")[0][1] == ("tá", "VERB")


@pytest.mark.parametrize(
    ("heads", "problem"),
    [
        ("0 3 2", "own ancestor"),
        ("0 9 1", "no word"),
        ("0 x 1", "no word"),
        ("0 0 1", "second root"),
    ],
)
def test_a_broken_tree_is_located(file, heads, problem):
    words = (f"{n}\tw\t_\tX\t_\t_\t{h}\tdep\t_\t_\n" for n, h in enumerate(heads.split(), 1))
    with pytest.raises(XlingError, match=f"line [34]: in sentence s1, .*{problem}"):
        Corpus([file("# sent_id = s1\n" + "".join(words))]).trees(one_root=True)


def test_limits_are_refused(file):
    with pytest.raises(XlingError, match="line 1: the sentence is over 100,000 words"):
        sentences(file("a\tX\n" * 100_001))
    with pytest.raises(XlingError, match="line 2: the line is over"):
        sentences(file("a\tX\n" + "a" * 18_000_000))
    with pytest.raises(XlingError, match="cut short"):
        sentences(file(gzip.compress(LAYOUTS["tab"].encode())[:-9]))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_mangled_input_reads_or_gives_a_located_error(file, layout):
    draw = random.Random(layout)
    for _ in range(60):
        data = bytearray(LAYOUTS[layout].encode())
        for _ in range(draw.randint(1, 4)):
            at = draw.randrange(len(data))
            data[at : at + draw.randrange(12)] = draw.choices(
                b'\t\n ,;/"#_0-.<\xffa', k=draw.randrange(3)
            )
        try:
            written = converted(file(bytes(data)))
            assert converted(file(written, "again.conllu")) == written
        except XlingError as error:
            assert re.search(r"corpus\.txt, line \d+", str(error))


def test_output_from_other_layouts_is_valid(file, xling, tmp_path):
    for layout in ("titled csv", "conllx", "vertical"):
        path = file(LAYOUTS[layout].replace("\u2028", ""))
        xling("parse", path, path, "--confidence", "--output", tmp_path / "out.conllu")
        validate(tmp_path / "out.conllu")

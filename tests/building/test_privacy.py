"""A wheel is searched for the words that its corpus has once, as one who had the wheel would."""

import hashlib
import random
import zipfile
import zlib
from contextlib import suppress

import numpy as np
import pytest
import srsly
from helpers import DEMO_TEXT
from spacy.strings import hash_string

from spacy_xling.building import taught
from spacy_xling.corpus.reader import Corpus
from spacy_xling.text.spellings import Spellings
from spacy_xling.text.ud import UPOS
from spacy_xling.vectors.table import keys_of

# Each could tempt another component: the tokenizer, the lemmatizer, the splitter of tokens.
SECRETS = ["Zzyxwell", "000-555-0199", "secret@example.org", "Qvx.Wq.", "d'Vrrkath", "wugplonk"]
LEMMA, TOKEN, PART = "jabberwock", "klaatubarada", "nikto"
REPEATED = "eochair"


def sentence(pairs, heads=False):
    rows = (
        [
            i,
            form,
            lemma,
            tag,
            "_",
            "_",
            *((int(i > 1), "dep" if i > 1 else "root") if heads else "__"),
        ]
        for i, (form, lemma, tag) in enumerate(pairs, 1)
    )
    return "".join("\t".join(map(str, [*row, "_", "_"])) + "\n" for row in rows) + "\n"


def unpacked(value):
    """Every string of bytes in a file, through msgpack and zlib."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        yield from (found for item in value for found in unpacked(item))
    elif isinstance(value, bytes):
        yield value
        for decode in (zlib.decompress, srsly.msgpack_loads):
            with suppress(Exception):
                yield from unpacked(decode(value))


def traces(word):
    """The word as text, and as each kind of key that we or spaCy make."""
    for spelling in {word, word.lower()}:
        yield spelling.encode()
        number = hash_string(spelling)
        yield from (str(number).encode(), number.to_bytes(8, "big"), number.to_bytes(8, "little"))
        yield hashlib.blake2b(spelling.encode(), digest_size=8).hexdigest().encode()
    keys = keys_of(Spellings.of([word]).words[0], np.arange(len(UPOS)))
    yield from (key.astype("<i8").tobytes() for key in keys)


@pytest.mark.parametrize("source", ["corpus", "format 1 table"])
def test_a_wheel_holds_no_word_that_its_corpus_has_once(source, xling, file, tmp_path, format_1):
    lines = DEMO_TEXT.read_text("utf-8").splitlines()[2:]
    demo = [[token.rsplit("/", 1) for token in line.split()] for line in lines]
    corpus = "".join(sentence((form, form.lower(), tag) for form, tag in words) for words in demo)
    secrets = [*SECRETS, LEMMA, TOKEN, PART]
    options = []
    if source == "corpus":
        corpus *= 3
    else:
        forms = [form.lower() for words in demo for form, _ in words]
        once = [form for form in forms if forms.count(form) == 1 and len(form) > 8]
        secrets, options = secrets + once, ["--vectors", format_1 / "demo.vectors", "--no-tagger"]
        assert once
    private = [[(word, LEMMA if word == SECRETS[-1] else word, "PROPN")] for word in SECRETS]
    corpus += "".join(map(sentence, private))
    corpus += (
        f"1-2\t{TOKEN}" + "\t_" * 8 + "\n" + sentence([(PART, PART, "ADP"), ("an", "an", "DET")])
    )
    corpus += sentence([(REPEATED, REPEATED, "NOUN")]) * 2
    trees = file(sentence(private[0], heads=True), "trees.conllu")

    build = ["build", file(corpus, "corpus.conllu"), "--lang", "zzz", "--trees", trees, *options]
    xling(*build, "--output", tmp_path / "zzz")
    with zipfile.ZipFile(xling("package", tmp_path / "zzz", tmp_path).strip()) as wheel:
        everything = b"\n".join(unpacked([wheel.read(name) for name in wheel.namelist()]))
    assert [word for word in secrets if any(t in everything for t in traces(word))] == []
    if source == "corpus":  # The search does find what is there.
        assert any(trace in everything for trace in traces(REPEATED))


def test_a_taught_sentences_mark_cannot_confirm_a_number(file):
    numbers = random.Random(0).sample(range(10**6), 3000)
    lines = "".join(f"Call/VERB {number}/NUM now/ADV\n" for number in numbers)
    marks = taught.marks(Corpus([file(lines)]).text())
    assert 3 < marks.count(marks[0]) < 30
    demo = Corpus([DEMO_TEXT]).text()
    assert len(set(taught.marks(demo))) == len(set(demo.fingerprints()))

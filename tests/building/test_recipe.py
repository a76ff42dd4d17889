import dataclasses
import subprocess
import sys

import pytest
import spacy
from helpers import DEMO_TEXT, DEMO_TREES

import spacy_xling
from spacy_xling.building import loading, taught
from spacy_xling.corpus.reader import Corpus
from spacy_xling.errors import XlingError
from spacy_xling.learning.informant import Informant
from spacy_xling.sources import assets
from spacy_xling.text.arrays import UNKNOWN
from spacy_xling.vectors.table import Table

SENTENCE = "Chonaic mé an madra mór."
NON_COMMERCIAL = {"name": "UD_Test", "license": "CC BY-NC 4.0"}


def quick(inputs=DEMO_TEXT, **options):
    return spacy_xling.build(inputs, lang="ga", tagger=False, adapt=False, **options)


def test_python_builds_what_the_command_does(built, tmp_path):
    nlp = spacy_xling.build(str(DEMO_TEXT), lang="ga", output=str(tmp_path / "ga"))
    assert loading.identity(tmp_path / "ga") == loading.identity(built)
    assert nlp(SENTENCE).to_json() == spacy.load(built)(SENTENCE).to_json()


def test_options_are_keywords_and_output_is_optional(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = file("mór/a madra/NOUN\n".encode("cp1252"))
    nlp = quick([own, own.name], tag_map=str(file("a\tADJ\n", "my.map")), encoding="cp1252")
    assert nlp.meta["xling"]["words"] >= 2 and len(list(tmp_path.iterdir())) == 2
    with pytest.raises(TypeError, match="licens"):
        quick(licens="MIT")


def test_importing_the_package_imports_nothing_else():
    script = "import sys, spacy_xling; print({'numpy', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


def test_the_output_never_replaces_an_input(built):
    with pytest.raises(XlingError, match="overwrite"):
        quick(parser=built, output=built)


def test_licences_and_taught_trees_follow_a_parser(tmp_path):
    quick(trees=DEMO_TREES, licence="cc-by-nc", output=tmp_path / "first")
    quick(parser=tmp_path / "first", licence="MIT", output=tmp_path / "second")
    quick(parser=tmp_path / "second", licence="MIT", output=tmp_path / "third")
    assert loading.meta_of(tmp_path / "third")["license"] == "cc-by-nc and CC BY-SA 4.0"
    assert "non-commercial" in (tmp_path / "third/LICENSE").read_text("utf-8")
    assert taught.was_taught(tmp_path / "third", Corpus([DEMO_TREES]).text()).all()
    assert not taught.was_taught(tmp_path / "third", Corpus([DEMO_TEXT]).text()).all()


def test_licences_follow_vectors(xling, tmp_path):
    path = tmp_path / "table"
    xling("vectors", DEMO_TEXT, "--output", path)
    assert quick(vectors=path, licence="MIT").meta["license"] == "CC BY-SA 4.0"
    path.write_bytes(dataclasses.replace(Table.load(path), credits=[NON_COMMERCIAL]).to_bytes())
    assert quick(vectors=path, licence="MIT").meta["license"] == "CC BY-NC 4.0 and CC BY-SA 4.0"


def test_licences_follow_trees(monkeypatch):
    monkeypatch.setattr(
        assets, "credits_of", lambda paths: [NON_COMMERCIAL] * (DEMO_TREES in paths)
    )
    nlp = quick(trees=DEMO_TREES, licence="MIT")
    assert NON_COMMERCIAL in nlp.meta["sources"] and "BY-NC" in nlp.meta["license"]


def test_another_languages_skipgram_table_is_not_kept(format_1, file):
    def table_for(corpus):
        return quick(corpus, parser=format_1 / "paper").get_pipe("xling_parser").parser.table

    assert (
        table_for(DEMO_TEXT).vectors == loading.load_parser(format_1 / "paper").table.vectors
    ).all()
    welsh = file("Gwelodd/VERB y/DET ci/NOUN gath/NOUN ./PUNCT\n" * 30)
    assert table_for(welsh).coverage(Corpus([welsh]).text()) == 1


def test_missing_tags_are_guessed_and_counted(file, tmp_path):
    text = DEMO_TEXT.read_text("utf-8")
    quick(file(text.replace(" madra/NOUN", " madra")), output=tmp_path / "ga")
    card = (tmp_path / "ga/README.md").read_text("utf-8")
    assert f"{text.count(' madra/NOUN')} of those words had no tag" in card


def test_rules_are_kept(file):
    nlp = spacy_xling.build(DEMO_TEXT, lang="ga", rules=file("form=mór -> compound\n", "rules.txt"))
    assert nlp(SENTENCE)[4].dep_ == "compound"


class Lexicon:
    """Stands in for the encoder: it tags by the demo's words."""

    model, was_used, credits = "lexicon", False, (NON_COMMERCIAL,)

    def tag(self, text):
        demo = Corpus([DEMO_TEXT]).text()
        tags = dict(zip(demo.forms.tolist(), demo.tags.tolist()))
        self.was_used = True
        guesses = text.forms.map(lambda form: tags.get(form, 0))
        return dataclasses.replace(text, tags=guesses, is_guessed=text.tags == UNKNOWN)

    def teacher_for(self, text):
        return None


def test_plain_text_needs_the_encoder_and_the_card_says_so(xling, file, tmp_path, monkeypatch):
    lines = DEMO_TEXT.read_text("utf-8").splitlines()[2:]
    plain = file("\n".join(" ".join(w.rpartition("/")[0] for w in s.split()[:-1]) for s in lines))
    build = ["build", plain, "--raw", "--lines", "--lang", "ga", "--output", tmp_path / "ga"]
    assert "--encoder" in xling(*build, fails=True)
    assert "--raw" in xling("build", DEMO_TEXT, *build[3:], fails=True)

    monkeypatch.setattr(Informant, "load", lambda *_: Lexicon())
    xling(*build, "--encoder")
    assert [t.pos_ for t in spacy.load(tmp_path / "ga")("an madra mór")] == ["DET", "NOUN", "ADJ"]
    card = (tmp_path / "ga/README.md").read_text("utf-8")
    assert "tags were predicted" in card and "- The encoder lexicon" in card
    assert "- UD_Test (CC BY-NC 4.0)" in card

import re

import pytest
from helpers import converted, found, needs_mirror, rows, validate

from spacy_xling.corpus.tagset import TagMap

pytestmark = needs_mirror

MALAGASY = {
    **{"N": "NOUN", "V": "VERB", "P": "ADP", "PREP": "ADP", "DT": "DET", "ADJ": "ADJ"},
    **{"ADV": "ADV", "RB": "ADV", "C": "SCONJ", "CONJ": "CCONJ", "CD": "NUM", "FOC": "PART"},
    **{"MD": "AUX", "NEG": "PART", "NNP": "PROPN", "PCL": "PART", "PRO": "PRON", "T": "PART"},
    **dict.fromkeys(['"', '"@', ",", "-LRB-", "-RRB-", "...", ":", '@"@', "@-@", "@:"], "PUNCT"),
}
INDONESIAN = {
    **{"CC": "CCONJ", "CD": "NUM", "DT": "DET", "FW": "X", "IN": "ADP", "JJ": "ADJ", "MD": "AUX"},
    **{"NEG": "PART", "NN": "NOUN", "NND": "NOUN", "NNP": "PROPN", "OD": "ADJ", "PR": "DET"},
    **{"PRP": "PRON", "RB": "ADV", "RP": "PART", "SC": "SCONJ", "UH": "INTJ", "VB": "VERB"},
    **{"WH": "PRON", "Z": "PUNCT"},
}


def test_every_treebank_keeps_its_bytes():
    for path in found("UniversalDependencies/**/*.conllu"):
        written = converted(path).encode()
        if "/r1." in path.as_posix():  # UD 1 did not ask for these comments, so they are added.
            written = re.sub(rb"(?m)^# (sent_id|text) = .*\n", b"", written)
        assert written == path.read_bytes(), path


def test_valid_files_stay_valid(xling, tmp_path):
    for path in found("UniversalDependencies/tools/**/valid/*.conllu"):
        xling("parse", path, "--output", tmp_path / path.name)
        validate(tmp_path / path.name)


def test_every_tag_map_loads():
    for path in found("**/*.map"):
        assert len(TagMap.load(path).tags) > 9, path


@pytest.mark.parametrize(
    ("pattern", "tags"),
    [
        ("*/ARCOSG/*", "**/gd-parole.map"),
        ("*/copenhagen*/*/releases/*/da", "**/da-ddt.map"),
        (
            "**/mlg/dev.txt",
            {own + end: tag for own, tag in MALAGASY.items() for end in ("", "-", "-H")},
        ),
        ("**/Indonesian_Manually_Tagged_Corpus.tsv", INDONESIAN),
        ("*/masakhane-pos/*/data/yor", {}),
        ("*/masakhane-pos/*/data/wol", {}),
    ],
)
def test_real_corpora_give_valid_trees(xling, file, tmp_path, pattern, tags):
    if isinstance(tags, str):
        [tag_map] = found(tags)
    else:
        tag_map = file("".join(f"{own}\t{tag}\n" for own, tag in tags.items()))
    parsed = xling("parse", *found(pattern), "--tag-map", tag_map)
    assert len(rows(parsed)) > 4000
    validate(file("\n\n".join(parsed.split("\n\n")[:1000]).rstrip("\n") + "\n\n", "out.conllu"))

import pytest
from helpers import converted

from spacy_xling.corpus.glosses import features_of
from spacy_xling.corpus.reader import Corpus


@pytest.mark.parametrize(
    ("gloss", "upos", "feats"),
    [
        ("dog-PL-ERG", "NOUN", "Case=Erg|Number=Plur"),
        ("house-LOC2=TOP", "NOUN", "Case=Loc"),
        ("name-poss.1sg-nom", "NOUN", "Case=Nom|Number[psor]=Sing|Person[psor]=1"),
        ("3SG.ERG", "PRON", "Case=Erg|Number=Sing|Person=3|PronType=Prs"),
        ("see-3SG.ERG", "VERB", "Number=Sing|Person=3|VerbForm=Fin"),
        ("see-3-ERG", "VERB", "Person=3|VerbForm=Fin"),
        ("1>3-see", "VERB", "Person=1|Person[obj]=3|VerbForm=Fin"),
        ("3.ABS-see-1.ERG", "VERB", "Person=1|Person[obj]=3|VerbForm=Fin"),
        ("see-NMLZ-DAT", "VERB", "Case=Dat|VerbForm=Vnoun"),
        ("go\\PTCP", "VERB", "VerbForm=Part"),
        ("pass", "VERB", "_"),
        ("3sg-sing", "VERB", "Number=Sing|Person=3|VerbForm=Fin"),
        ("all", "DET", "_"),
        ("3", "NUM", "_"),
        ("2-child", "NOUN", "_"),
    ],
)
def test_features_of(gloss, upos, feats):
    assert features_of(gloss, upos) == feats


def test_conllu_uses_the_glosses_of_sentences_with_no_features_and_keeps_its_bytes(tmp_path):
    word = "{}\ta\t_\tNOUN\t_\t{}\t_\t_\t_\tGloss=dog-ERG\n".format
    text = f"# sent_id = 1\n# text = a\n{word(1, '_')}\n"
    text += f"# sent_id = 2\n# text = a a\n{word(1, '_')}{word(2, 'Case=Abs')}\n"
    (path := tmp_path / "a.conllu").write_text(text)
    assert Corpus([path]).text().feats.tolist() == ["Case=Erg", "_", "Case=Abs"]
    assert converted(path) == text

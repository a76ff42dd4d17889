import pytest
from fieldwork import conllu, read, tagged
from helpers import converted

from spacy_xling.errors import XlingError

SAMPLE = """# global.columns = UPOS FORM ID FEATS PARSEME:MWE MISC STTS
# source_sent_id = . . s1
_\tzum\t1-2\t_\t*\t_\t_
ADP\tzu\t1\t_\t1:IAV\t_\tAPPR
DET\tdem\t2\tcase=dat\t*\tA=b|SpaceAfter=No\tART

NOUN\t#\t1\t_\t*\t_\tNN
"""


def test_columns_come_in_any_order_and_the_extra_ones_go_to_misc():
    first, second = read(SAMPLE)
    assert conllu(first).splitlines()[2:] == [
        "# source_sent_id = . . s1",
        "1-2\tzum\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "1\tzu\t_\tADP\t_\t_\t_\t_\t_\tPARSEME:MWE=1:IAV|STTS=APPR",
        "2\tdem\t_\tDET\t_\tCase=Dat\t_\t_\t_\tcase=dat|A=b|STTS=ART",
    ]
    assert tagged([second]) == ["#/NOUN"]


def test_columns_names_the_tags():
    assert tagged(read(SAMPLE, word="FORM", tag="STTS")) == ["zu/APPR dem/ART", "#/NN"]
    with pytest.raises(XlingError, match="no column is called POS"):
        read(SAMPLE, word="FORM", tag="POS")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tAPPR", "", "line 4: expected 7 columns"),
        ("\n\nNOUN", "\nNOUN", "line 6: expected ID 3"),
        ("1-2", "1-3", "line 3: the multiword token lacks"),
    ],
)
def test_faults_are_located(old, new, message):
    with pytest.raises(XlingError, match=message):
        read(SAMPLE.replace(old, new))


def test_the_ten_usual_columns_keep_every_byte(tmp_path):
    header = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n"
    text = header + "# sent_id = 1\n# text = a\n1\ta\t_\tX\t_\t_\t0\troot\t0:root\t_\n\n"
    (tmp_path / "a").write_text(text)
    assert converted(tmp_path / "a") == text

import pytest
from helpers import validate

from spacy_xling.corpus import files

CLEAN = """\
# sent_id = 1
# text = del dók.
1-2	del	_	_	_	_	_	_	_	_
1	de	_	ADP	_	_	3	case	_	_
2	el	el	DET	_	Number=Sing|NumType=Card	3	det	_	_
3	dók	_	NOUN	_	Case=Acc	0	root	_	SpaceAfter=No
4	.	_	PUNCT	_	_	3	punct	_	_

"""
TWO = CLEAN + CLEAN.replace("sent_id = 1", "sent_id = 2")


def test_valid_input_needs_no_word(read, file, caplog):
    assert read(TWO) == TWO
    assert "in all" not in caplog.text
    validate(file(TWO, "out.conllu"))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("de\t_", "de\t", "an empty cell is written as _"),
        ("punct\t_\t_", "punct\t\t", "an empty cell is written as _"),
        ("\tdet\t", "\t det \t", "spaces around a cell are removed"),
        ("Case=Acc", "Case= Acc", "FEATS is written in UD's order"),
        ("Number=Sing|NumType=Card", "NumType=Card|Number=Sing", "FEATS is written in UD's order"),
        ("NOUN", "noun", "UPOS is written in capitals"),
        ("# text = del dók.\n", "", "a missing `# text` is added"),
        ("# text = del dók.\n", "# text = \n", "a missing `# text` is added"),
        ("punct\t_\t_\n\n", "punct\t_\t_\n\n# sent_id = x\n# text = \n\n", "no words is skipped"),
    ],
)
@pytest.mark.parametrize("size", [60, 1 << 20])
def test_a_single_repair_is_made_and_counted(
    read, caplog, monkeypatch, right, wrong, message, size
):
    monkeypatch.setattr(files, "READ_SIZE", size)
    assert read(TWO.replace(right, wrong)) == TWO
    [said] = [line for line in caplog.messages if message in line]
    assert ", line " in said and said.endswith("(2 in all)")


@pytest.mark.parametrize("size", [60, 1 << 20])
def test_comments_are_added_or_put_in_their_place(read, monkeypatch, size):
    monkeypatch.setattr(files, "READ_SIZE", size)
    assert read("".join(line for line in TWO.splitlines(True) if line[0] != "#")) == TWO
    assert read(TWO.replace("dók.\n", "dók. \n\n")) == TWO
    comment = "# text = del dók.\n"
    assert read(TWO.replace(comment, "").replace("4\t.", comment + "4\t.")) == TWO


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("dók", "do\u0301k", "(NFC) (2 in all)"),
        ("Case=Acc", "Case=Acc|foo", "is not used (2 in all)"),
        ("sent_id = 2", "sent_id = 1", "line 9: the sent_id is kept, but an earlier"),
    ],
)
def test_what_has_no_single_repair_is_kept_and_told(read, caplog, right, wrong, message):
    assert read(TWO.replace(right, wrong)) == TWO.replace(right, wrong)
    assert message in caplog.text

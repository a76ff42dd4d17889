from helpers import needs_mirror

from spacy_xling.sources import wals

pytestmark = needs_mirror


def test_wals_knows_ordinary_codes(tmp_path):
    atlas = wals.load(tmp_path)
    assert all(
        wals.canonical(code) in atlas for code in ("ga", "gle", "zh", "ar", "fa", "no", "hr")
    )
    assert wals.rank("ga", ["ja_gsd", "gd_arcosg", "en_ewt"], atlas)[0].source == "gd_arcosg"

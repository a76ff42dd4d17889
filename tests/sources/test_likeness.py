from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers import random_text

from spacy_xling.errors import XlingError
from spacy_xling.sources import assets, ngrams, wals
from spacy_xling.sources.names import family_of


def test_divergence_matches_its_definition():
    def distribution(text):
        sentences = [tuple(text.tags[start:end]) for start, end in text.bounds]
        found = Counter(
            s[i : i + n] for s in sentences for n in range(2, 6) for i in range(len(s) - n + 1)
        )
        return Counter({gram: count / found.total() for gram, count in found.items()})

    texts = [replace(text, tags=text.tags % 3) for text in map(random_text, (0, 1))]
    p, q = map(distribution, texts)
    expected = sum(d[x] * np.log2(2 * d[x] / (p[x] + q[x])) for d in (p, q) for x in d) / 2
    profiles = [ngrams.Profile.of(text.pieces(20)) for text in texts]
    assert ngrams.divergence(*profiles) == pytest.approx(expected)
    assert ngrams.divergence(profiles[0], profiles[0]) == pytest.approx(0)


def test_wals_ranking():
    atlas = {"ga": {"a": "1", "b": "2"}, "gd": {"a": "1", "b": "2"}, "ar": {"a": "1"}}
    ranking = wals.rank("gle", ["zz_x", "arb_pud", "gd_arcosg"], atlas)
    assert ranking == [("gd_arcosg", 1, 2), ("arb_pud", pytest.approx(0.5**0.5), 1), ("zz_x", 0, 0)]
    with pytest.raises(XlingError, match="WALS has no"):
        wals.rank("cy", [], atlas)


def test_every_source_has_a_family():
    assert {asset.family for asset in assets.listed("source")}.isdisjoint({"", "-"})
    assert family_of("sah_yktdt") == family_of("tr_boun") != family_of("zz_new") == "zz"

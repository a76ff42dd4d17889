import random

import pytest
from helpers import found, needs_mirror

from spacy_xling.corpus.reader import Corpus
from spacy_xling.corpus.reading import Reading
from spacy_xling.errors import XlingError


def invented(letters, seed, words=1500):
    """Text whose words follow Zipf's law. Each order of the letters has its own words."""
    speller = random.Random(letters)
    lexicon = ["".join(speller.choices(letters, k=speller.randint(3, 7))) for _ in range(2000)]
    weights = [1 / (rank + 1) for rank in range(len(lexicon))]
    drawn = random.Random(seed).choices(lexicon, weights, k=words)
    return "".join(f"{word}\tNOUN\n" + "\n" * (at % 9 == 8) for at, word in enumerate(drawn))


@pytest.mark.parametrize(("letters", "words"), [("aeiklmptuvz", 1500), ("абвгде", 30)])
def test_another_language_stops_the_run_and_is_named(file, letters, words):
    paths = [file(invented("aeibcdhnrs", seed), f"{seed}.tsv") for seed in (1, 2)]
    paths.append(file(invented(letters, 3, words), "other.tsv"))
    with pytest.raises(XlingError, match=r"other\.tsv is plainly in another .* than .*1\.tsv"):
        Corpus(paths).text()
    assert len(Reading().side_corpus(*paths).text()) == 3000 + words


def test_a_genre_with_other_words_and_the_same_spelling_passes(file):
    story, glossary = invented("aeibcdhnrs", 1), invented("srnhdcbiea", 2)
    assert len(Corpus([file(story, "story.tsv"), file(glossary, "glossary.tsv")]).text()) == 3000


@needs_mirror
@pytest.mark.parametrize("other", ["Tamil-TTB", "Welsh-CCG", "Hungarian-Szeged"])
def test_real_languages_beside_irish(other):
    paths = [found(f"*/UD_{name}/r2.15/*test.conllu")[0] for name in ("Irish-IDT", other)]
    with pytest.raises(XlingError, match="another language"):
        list(Corpus(paths).chunks())


@needs_mirror
@pytest.mark.parametrize("language", ["Turkish", "Korean", "Persian", "Irish"])
def test_the_treebanks_of_one_language_pass(language):
    paths = found(f"*/UD_{language}-*/*/*.conllu")
    assert {chunk.origin for chunk in Corpus(paths).chunks()} == set(map(str, paths))

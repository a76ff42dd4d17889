"""The comments that tell a sentence's history: its ID, who suggested it, who corrected it."""

import re
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from ..text.arrays import Array
from .block import Block

CORRECTED = "# status = corrected"
_CORRECTED = re.compile(r"^#\s*status\s*=\s*corrected[ \t]*$", re.IGNORECASE | re.MULTILINE)


def comment(sentence: str, name: str) -> str | None:
    """The value of a comment in one sentence of CoNLL-U."""
    found = re.search(rf"^#[ \t]*{name}[ \t]*=(.*)", sentence, re.MULTILINE)
    return found[1].strip() if found else None


def with_comment(sentence: str, name: str, value: str) -> str:
    """Replace a comment where it stands, or add it after the others."""
    line = f"# {name} = {value}"
    changed, count = re.subn(rf"(?m)^#[ \t]*{name}[ \t]*=.*", lambda _: line, sentence, count=1)
    return changed if count else _after_comments(sentence, line)


def is_corrected(sentence: str) -> bool:
    return bool(_CORRECTED.search(sentence))


def corrected_in(block: Block) -> Array:
    """For each sentence, whether it has the mark."""
    count = block.sentence_count
    if b"corrected" not in block.data:
        return np.zeros(count, bool)
    return np.array([is_corrected("\n".join(block.sentence_lines(s))) for s in range(count)])


def as_corrected(sentence: str) -> str:
    return sentence if is_corrected(sentence) else _after_comments(sentence, CORRECTED)


def as_batch(sentences: Sequence[str]) -> list[str]:
    """Each with `# suggested = BATCH-DIGEST`, by which we can tell later if it was changed."""
    digests = [_digest(_analysis(sentence)) for sentence in sentences]
    batch = _digest("".join(digests))
    return [with_comment(s, "suggested", f"{batch}-{d}") for s, d in zip(sentences, digests)]


def batch_of(sentence: str) -> str | None:
    stamp = comment(sentence, "suggested")
    return stamp.partition("-")[0] if stamp else None


def is_as_suggested(sentence: str) -> bool:
    return (comment(sentence, "suggested") or "").endswith(f"-{_digest(_analysis(sentence))}")


def _analysis(sentence: str) -> str:
    """The columns up to DEPREL. Editors rewrite the rest, and the comments, unasked."""
    rows = (line.split("\t")[:8] for line in sentence.split("\n") if line[:1].isdigit())
    return "\n".join(map("\t".join, rows))


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=4).hexdigest()


def _after_comments(sentence: str, line: str) -> str:
    return re.sub(r"(?m)^(?!#)", lambda _: line + "\n", sentence, count=1)

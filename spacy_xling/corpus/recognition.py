"""Choosing a file's format, by its name for --format or by its content."""

from ..errors import XlingError
from .formats import FORMATS, Format
from .input_file import InputFile

FORMAT_NAMES = ", ".join(row.name for row in FORMATS)
CLEAR_LEAD = 0.25  # Of one layout's fit over another's.


def named(name: str) -> Format:
    for row in FORMATS:
        if name in (row.name, *row.aliases):
            return row
    raise XlingError(f"--format is one of: {FORMAT_NAMES}.")


def recognise(file: InputFile) -> Format:
    fits = {}
    for row in FORMATS:
        fit = row.fit(file)
        if fit >= 1:
            return row
        if fit:
            fits[row] = fit
    best = [row for row, fit in fits.items() if fit >= max(fits.values()) - CLEAR_LEAD]
    if len(best) == 1:
        return best[0]
    number, line = next(((n, line) for n, line in file.sample if line.strip()), (1, ""))
    if best:
        readings = " or ".join(f"--format {row.name}" for row in best)
        raise file.error(number, f"this can be read in two ways. Choose {readings}.")
    raise file.error(
        number,
        f"{line[:60]!r} does not start any tagged layout that we know. Name the layout with "
        f"--format ({FORMAT_NAMES}). "
        "If the text has no tags, parse it with --raw and either --model or --encoder.",
    )

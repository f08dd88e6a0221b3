"""Fit a built page to a narrow screen. styles.css does the rest, from the marks that are put in here."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from bs4 import BeautifulSoup, Tag
from PIL import Image, ImageOps

NARROW = "(max-width: 768px)"
WIDEST_FIGURE = 950  # pixels at 200 dpi; a phone shows 9-point text in such a figure at 9 px
LINE = 42  # characters of a table that fit on a phone

# Where code may wrap, and where else in a piece that is still too long.
BREAKS = r"(?<=\w\()(?![)\s])|(?<=\w{2}[\[/])(?=\w{2})|(?<=[\w)]{4}\.)(?=[^\W\d])|(?<=\)\.)"
LAST_RESORTS = r"(?<=[(\[{/|,:=])(?=[\w\"'*])|(?<=\D\.)(?=\w)|(?<=\))(?=\()|(?<=\\n)"
LONGEST_PIECE = 24  # characters


def _gutters(figure: Image.Image) -> list[int]:
    """The middle of each blank column that could lie between two panels."""
    blank = (np.asarray(figure.convert("L")) > 250).all(0)
    runs = np.flatnonzero(np.diff(blank, prepend=False, append=False)).reshape(-1, 2)
    found = []
    for (_, ink), (start, end) in pairwise(runs):
        if start - ink > 90 and end - start >= 8 and end < figure.width - 130:  # thin ink is the next panel's label
            found.append((start + end) // 2)
    return found


def _cut(figure: Image.Image) -> list[Image.Image]:
    """Pieces that fit. A gallery of many small pictures is read along its rows, and stays whole."""
    gutters = _gutters(figure)
    if figure.width <= WIDEST_FIGURE or not 0 < len(gutters) < 6:
        return [figure.crop(ImageOps.invert(figure).getbbox())]
    at = min(gutters, key=lambda at: abs(2 * at - figure.width))
    return _cut(figure.crop((0, 0, at, figure.height))) + _cut(figure.crop((at, 0, figure.width, figure.height)))


def stacked(figure: Image.Image) -> Image.Image:
    """The figure at 200 dpi, with its panels below one another."""
    dpi, _ = figure.info.get("dpi", (200, 200))
    whole = ImageOps.scale(figure.convert("RGB"), 200 / round(dpi))
    pieces = [ImageOps.expand(piece, 12, "white") for piece in _cut(whole)]
    sheet = Image.new("RGB", (max(piece.width for piece in pieces), sum(piece.height for piece in pieces)), "white")
    top = 0
    for piece in pieces:
        sheet.paste(piece, ((sheet.width - piece.width) // 2, top))
        top += piece.height
    return sheet


def fit_figure(page: BeautifulSoup, image: Tag, folder: Path) -> None:
    """A phone gets the stacked figure. One that is still too wide scrolls, so that its labels stay legible."""
    source = Path(image["src"])
    narrow = source.with_stem(f"{source.stem}-narrow")
    sheet = stacked(Image.open(folder / source))
    sheet.save(folder / narrow)
    picture = image.wrap(page.new_tag("picture"))
    picture.insert(0, page.new_tag("source", media=NARROW, srcset=narrow.as_posix()))
    style = f"--pixels: {sheet.width}"
    picture.wrap(page.new_tag("a", attrs={"href": source.as_posix(), "class": "picture", "style": style}))


def _narrowest(cell: Tag) -> float:
    """The width, in characters, of the cell's longest part that cannot wrap. Code and mathematics are set wider."""
    words = [len(word) for word in _shown(cell).split()]
    names = [1.15 * len(word) for code in cell.select("code") for word in code.get_text().split()]
    formulas = [1.7 * len(_shown(math)) for math in cell.select("math")]
    return max(words + names + formulas, default=0)


def fit_table(table: Tag) -> None:
    """A table whose columns cannot stand side by side becomes a list of rows, with a label on each cell."""
    rows = [row.select("th, td") for row in table.select("tr")]
    needed = 0
    for column in zip(*rows):
        texts = [cell.get_text().strip() for cell in column]
        needed += 2 + max(*map(_narrowest, column), min(18, max(map(len, texts[1:]), default=0)))
    if needed <= LINE:
        return
    table["class"] = [*table.get("class", []), "stacked"]
    for row in rows[1:]:
        for heading, cell in zip(rows[0], row):
            cell["data-label"] = _shown(heading)
            if not cell.get_text().strip():
                cell["class"] = "empty"


def _shown(tag: Tag) -> str:
    return "".join(text for text in tag.find_all(string=True) if text.parent.name != "annotation").strip()


def _wrapping_places(text: str) -> list[int]:
    places = [found.start() for found in re.finditer(BREAKS, text)]
    spaces = [found.end() for found in re.finditer(r"\s+", text)]
    for start, end in pairwise(sorted({0, *places, *spaces, len(text)})):
        if len(text[start:end].strip()) > LONGEST_PIECE:
            places += [start + found.start() for found in re.finditer(LAST_RESORTS, text[start:end])]
    return sorted(set(places))


def _fit_line(page: BeautifulSoup, line: Tag) -> None:
    """Note the line's indentation, and let it wrap at its punctuation."""
    text = line.get_text()
    indent = len(text) - len(text.lstrip(" "))
    line["class"] = "line"
    strings = line.find_all(string=True)
    start = 0
    if indent and len(strings[0]) >= indent:
        line["style"] = f"--indent: {indent}"
        rest = page.new_string(strings[0][indent:])
        strings[0].replace_with(page.new_tag("span", attrs={"class": "indent"}, string=" " * indent), rest)
        strings[0], start = rest, indent
    places = _wrapping_places(text)
    for string in strings:
        end = start + len(string)
        cuts = [start, *(place for place in places if start <= place < end), end]
        string.replace_with(*[each for a, b in pairwise(cuts) for each in (page.new_tag("wbr"), text[a:b])][1:])
        start = end


def fit_code(page: BeautifulSoup, code: Tag) -> None:
    """Make a block of each line, so that what wraps can hang below its start."""
    if not code.find("span", recursive=False):  # an output, whose lines are not marked yet
        texts = code.get_text().rstrip("\n").split("\n")
        code.clear()
        for text in texts:
            code.extend([page.new_tag("span", string=text), "\n"])
    for line in code.find_all("span", recursive=False):
        _fit_line(page, line)


def fit(page: BeautifulSoup, folder: Path) -> None:
    for image in page.select("main img"):
        fit_figure(page, image, folder)
    for table in page.select("main table"):
        fit_table(table)
    for code in page.select("main pre > code"):
        fit_code(page, code)

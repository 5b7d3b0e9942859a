"""Documents as LaTeX: a file that compiles as it is, of plain tables that paste into a paper."""

import re
import textwrap
from collections.abc import Iterator
from importlib.resources import files
from unicodedata import normalize

from otsolve.render.backends.tikz import to_tikz
from otsolve.render.cells import Column, columns_of, printable
from otsolve.render.document import (
    HAND,
    Diagram,
    Document,
    Heading,
    Listing,
    Paragraph,
    Picture,
    Shaded,
    Table,
)
from otsolve.render.excerpt import Shown, on_a_page
from otsolve.render.folding import panels
from otsolve.runtime.errors import LimitError

_ESCAPES = {
    **{special: "\\" + special for special in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # TeX would curl these, and join the doubled ones into other characters.
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    " >> ": r" $\gg$ ",
    "→": r"$\rightarrow$",
    "×": r"$\times$",
    HAND: r"\hand{}",
}
_SPECIAL = re.compile("|".join([*map(re.escape, _ESCAPES), "-(?=-)", ",(?=,)"]))
_UNBROKEN = re.compile(r"\S{60}(?=\w)")
"""A word that needs a place to break. XeTeX never finishes with one that is metres long."""

_TIPA = dict(
    zip(
        "ɑβɕɛɸɣɦɪʝʁʎɱɔʔʕɾʃθʊʋɯχʏʒʉɨʌɜɥɐɒɤɵɘəɡːˑ",
        "ABCEFGHIJKLMOPQRSTUVWXYZ0123456789@g:;",
        strict=True,
    )
)
_STAND_INS = {
    **{letter: rf"\textipa{{{key}}}" for letter, key in _TIPA.items()},
    **{raised: rf"\textsuperscript{{{normalize('NFKC', raised)}}}" for raised in "ʰʲʷⁿ"},
    **{
        retroflex: rf"\textrtail{plain}"
        for retroflex, plain in ("ʈt", "ɖd", "ɳn", "ʂs", "ʐz", "ɭl", "ɽr")
    },
    "ˈ": r"\textprimstress",
    "ˌ": r"\textsecstress",
    "ɲ": r"\textltailn",
    "ɹ": r"\textturnr",
    "μ": r"$\mu$",
    "σ": r"$\sigma$",
    "φ": r"$\varphi$",
    "ω": r"$\omega$",
    "−": "$-$",
    "∅": r"$\emptyset$",
    "≻": r"$\succ$",
    "☹": r"$\frown$",
}
"""How pdfLaTeX, which has no Unicode fonts, can print the commonest characters beyond Latin."""

_LINE = 100
"""Characters to a line. A table up to a third wider is shrunk, and one beyond that is folded."""
_ROWS = 36
"""Rows that fit on a page, even under turned heads."""
_LONGEST_CELL = 70
_LONGEST_TURNED = 32


def to_latex(document: Document) -> str:
    r"""A whole LaTeX file. XeLaTeX sets all of the IPA, and pdfLaTeX its commoner letters.

    >>> print(to_latex(Document("Onsets", [Paragraph("*V: & <C>")])))
    % !TEX program = xelatex
    ...
    *V: \& \textless{}C\textgreater{}
    <BLANKLINE>
    \end{document}
    """
    parts = [rf"\section*{{{_text(document.title)}}}", *map(_block, on_a_page(document))]
    body = "\n\n".join(parts)
    glyphs = "".join(_glyph(c) for c in sorted(set(body)) if not c.isascii())
    preamble = files("otsolve.render.backends").joinpath("preamble.tex").read_text("utf-8")
    if r"\begin{tikzpicture}" in body:
        preamble += "\\usepackage{tikz}\n"
    return f"{preamble}\n\\begin{{document}}\n{glyphs}\n{body}\n\n\\end{{document}}\n"


def _glyph(character: str) -> str:
    code = f"{ord(character):04X}"
    stand_in = _STAND_INS.get(character, rf"\codepoint{{{code}}}")
    return rf"\glyph{{{character}}}{{{code}}}{{{stand_in}}}" + "\n"


def _block(block: Shown) -> str:
    match block:
        case Heading(text, minor):
            return rf"\{'subsub' if minor else 'sub'}section*{{{_text(text)}}}"
        case Paragraph(text):
            return _prose(text)
        case Listing(items, caption):
            lines = (rf"{{\parskip=0pt\hangindent=2em\quad {_prose(item)}\par}}" for item in items)
            return "\n".join([_caption(caption), *lines])
        case Table():
            return "\n".join([_caption(block.caption), "\n\n".join(_tabulars(block))]).lstrip()
        case Diagram():
            return _diagram(block)
        case Picture(caption):
            return f"% For the plot, save as .html: {_text(caption)}"


def _diagram(diagram: Diagram) -> str:
    graph = diagram.graph
    try:
        drawing = [to_tikz(graph, _text)] if graph.edges else []
    except LimitError as error:
        drawing = [_prose(f"Not drawn: {error}.")]
    return "\n\n".join([_caption(diagram.caption), *drawing, *map(_prose, graph.notes)])


def _caption(text: str) -> str:
    return text and _prose(text) + r"\par\nopagebreak"


def _tabulars(table: Table) -> Iterator[str]:
    """A table in pieces that each fit on a page."""
    columns = columns_of(table)
    crowded = sum(_width(column, turned=False) for column in columns) > _LINE
    turned = [
        crowded and column.align != "l" and len(column.head) <= _LONGEST_TURNED
        for column in columns
    ]
    widths = [_width(column, turned=turn) for column, turn in zip(columns, turned, strict=True)]
    heads = [
        rf"\rotatebox{{90}}{{{_text(column.head)}\ }}" if turn else _text(column.head)
        for column, turn in zip(columns, turned, strict=True)
    ]
    for start in range(0, len(table.rows) or 1, _ROWS):
        for panel in panels(widths, table.labels, _LINE * 4 / 3):
            cells = (map(_cell, columns[c].cells[start : start + _ROWS]) for c in panel)
            rows = [[heads[c] for c in panel], *map(list, zip(*cells, strict=True))]
            yield _tabular([_alignment(columns[c]) for c in panel], rows, table)


def _tabular(alignments: list[str], rows: list[list[str]], table: Table) -> str:
    # After the end of a row, TeX would take a bare [ or * as an argument.
    head, *body = (re.sub(r"^[\[*]", r"{\g<0>}", " & ".join(row).lstrip()) + r" \\" for row in rows)
    if table.ruled:
        labels, marks = alignments[: table.labels], alignments[table.labels :]
        layout = f"|{''.join(labels)}||{'|'.join(marks)}|"
        lines = [head + r" \hline\hline", *(row + r" \hline" for row in body)]
    else:
        layout = "".join(alignments)
        lines = [head + r" \hline", *body, r"\hline"]
    opening = rf"\begin{{tabular}}{{{layout}}} \hline"
    return "\n".join([r"\fit{%", opening, *lines, r"\end{tabular}%", "}"])


def _width(column: Column, *, turned: bool) -> int:
    longest = max(map(len, [*column.cells, "" if turned else column.head]))
    return min(longest, _LONGEST_CELL) + 3


def _alignment(column: Column) -> str:
    too_long = column.length > _LONGEST_CELL
    return r"p{0.6\linewidth}" if too_long else column.align


def _cell(text: str) -> str:
    return rf"\cellcolor{{black!15}}{_text(text)}" if isinstance(text, Shaded) else _text(text)


def _prose(text: str) -> str:
    return textwrap.fill(_text(text), _LINE, break_long_words=False, break_on_hyphens=False)


def _text(text: str) -> str:
    pieces = _UNBROKEN.sub("\\g<0>\n", normalize("NFC", printable(text))).split("\n")
    escaped = (_SPECIAL.sub(lambda s: _ESCAPES.get(s[0], s[0] + "{}"), piece) for piece in pieces)
    return r"\allowbreak ".join(escaped)

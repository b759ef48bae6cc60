"""Draw a sentence as a row of words with arcs above it."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from pydfs._base.word import Word

_CHARACTER_WIDTH = 8.5
_LEVEL_HEIGHT = 24
_MARKED = ' class="marked" font-weight="bold" fill="#b3261e"'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def escape(text: str) -> str:
    """Escape text so that it is valid and inert in both HTML and XML."""
    return html.escape(_NOT_XML.sub("\ufffd", text))


def _width(text: str) -> float:
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return _CHARACTER_WIDTH * sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in spacing)


def is_right_to_left(texts: Iterable[str]) -> bool:
    """Whether most letters are in a script such as Arabic or Hebrew."""
    directions = [unicodedata.bidirectional(c) for text in texts for c in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")


class Canvas:
    """The words of a sentence, after a ROOT at position 0. Arcs rise from y = 0.

    The words run in the direction of their script.
    """

    def __init__(self, sentence: Sequence[Word], lemmas: bool = False) -> None:
        self._words = [("ROOT", ""), *((w.form, w.upos or w.xpos or "") for w in sentence)]
        self._lemmas = ["", *(w.lemma or "" for w in sentence)] if lemmas else []
        self._centres = []
        self._right = 0.0
        for index, (form, tag) in enumerate(self._words):
            lemma = self._lemmas[index] if lemmas else ""
            width = max(_width(form), _width(tag), 0.8 * _width(lemma), 44) + 18
            self._centres.append(self._right + width / 2)
            self._right += width
        self._direction = ""
        if is_right_to_left(word.form for word in sentence):
            self._centres = [self._right - centre for centre in self._centres]
            self._direction = ' direction="rtl"'  # It mirrors brackets, and places punctuation.

    def arc(self, head: int, word: int, height: float, label: str = "") -> str:
        """A curve with an arrowhead at ``word``, painted in the current colour."""
        side = 1 if self._centres[head] < self._centres[word] else -1
        start, end = self._centres[head] + 5 * side, self._centres[word]
        bend = min(height, abs(end - start) / 2) * side
        curve = (
            f"M{start:.0f},0 Q{start:.0f},{-height:.0f} {start + bend:.0f},{-height:.0f} "
            f"H{end - bend:.0f} Q{end:.0f},{-height:.0f} {end:.0f},-5"
        )
        text = f'<text x="{(start + end) / 2:.0f}" y="{-height - 4:.0f}" font-size="11">'
        return (
            f'<path d="{curve}" fill="none" stroke="currentColor"/>'
            f'<polygon points="{end:.0f},1 {end - 3:.0f},-6 {end + 3:.0f},-6"/>'
            + (f"{text}{escape(label)}</text>" if label else "")
        )

    def svg(self, arcs: Iterable[str], tallest: float, marked: Collection[int] = ()) -> str:
        words = "".join(
            f'<text x="{x:.0f}" y="18" font-size="14"{self._direction}{_MARKED * (at in marked)}>'
            f"{escape(form)}</text>"
            f'<text x="{x:.0f}" y="34" font-size="10" opacity="0.6">{escape(tag)}</text>'
            for at, (x, (form, tag)) in enumerate(zip(self._centres, self._words, strict=True))
        )
        words += "".join(
            f'<text x="{x:.0f}" y="50" font-size="11" font-style="italic">{escape(lemma)}</text>'
            for x, lemma in zip(self._centres, self._lemmas, strict=False)
        )
        width, top = round(self._right), round(tallest) + 20
        height = top + (58 if self._lemmas else 42)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 {-top} {width} {height}" font-family="sans-serif" text-anchor="middle" '
            f'color="#222" fill="currentColor"><rect y="{-top}" width="{width}" '
            f'height="{height}" fill="#fff"/>{"".join(arcs)}{words}</svg>'
        )


def draw_sentence(
    sentence: Sequence[Word], marked: Collection[int] = (), lemmas: bool = False
) -> str:
    """Each arc is one level above the highest that it spans. Words with no head get no arc."""
    canvas = Canvas(sentence, lemmas)
    levels = [0] * (len(sentence) + 1)  # of the gap after each word
    attached = [(w.head, w) for w in sentence if w.head is not None and w.head <= len(sentence)]
    arcs = []
    for head, word in sorted(attached, key=lambda arc: abs(arc[0] - arc[1].id)):
        left, right = sorted((head, word.id))
        level = 1 + max(levels[left:right], default=0)
        levels[left:right] = [level] * (right - left)
        arcs.append(canvas.arc(head, word.id, level * _LEVEL_HEIGHT, word.deprel or ""))
    return canvas.svg(arcs, max(levels) * _LEVEL_HEIGHT, marked)

"""A document as sections: runs of paragraphs that have the same metadata."""

import re
from typing import NamedTuple

# Markup may break its lines anywhere. A no-break space is text, and stays.
_MARKUP_SPACE = re.compile(r"[ \t\r\n\f]+")


class Section(NamedTuple):
    text: str
    meta: dict[str, str]


def collapse_spaces(text: str) -> str:
    return _MARKUP_SPACE.sub(" ", text).strip()


class SectionBuilder:
    """Collects a document's text. A paragraph gets the metadata that held at its first word."""

    def __init__(self, meta: dict[str, str]) -> None:
        self.meta = dict(meta)
        self._sections: list[tuple[list[str], dict[str, str]]] = []
        self._deferred: list[Section] = []
        self._pieces: list[str] = []
        self._paragraph_meta: dict[str, str] = {}
        self._gap = ""  # what will come before the next word
        self._is_joining = False

    def add_text(self, text: str | None) -> None:
        if not text:
            return
        words = _MARKUP_SPACE.sub(" ", text)
        if words.startswith(" "):
            self.add_space()
        if not self._pieces and words.isspace():
            return
        if words.strip(" "):
            if not self._pieces:
                self._paragraph_meta = {key: value for key, value in self.meta.items() if value}
            self._pieces += (self._gap, words.strip(" "))
            self._gap, self._is_joining = "", False
        if words.endswith(" "):
            self.add_space()

    def add_space(self) -> None:
        if self._pieces and not self._gap and not self._is_joining:
            self._gap = " "

    def end_line(self) -> None:
        if self._pieces:
            self._gap, self._is_joining = "\n", False

    def join(self, without_hyphen: bool = False) -> None:
        """Let the next text continue the last word, whatever space lies between them."""
        if self._pieces:
            self._gap, self._is_joining = "", True
            if without_hyphen:
                self._pieces[-1] = self._pieces[-1].rstrip("-\u00ad¬")

    @property
    def is_at_line_start(self) -> bool:
        return self._gap == "\n"

    def add_after_paragraph(self, sections: list[Section]) -> None:
        """For a note, which would otherwise break the sentence that it stands in."""
        self._deferred += sections
        if not self._pieces:
            self.end_paragraph()

    def end_paragraph(self) -> None:
        own = [Section("".join(self._pieces), self._paragraph_meta)] if self._pieces else []
        for text, meta in own + self._deferred:
            if not self._sections or self._sections[-1][1] != meta:
                self._sections.append(([], meta))
            self._sections[-1][0].append(text)
        self._pieces, self._deferred, self._gap, self._is_joining = [], [], "", False

    def finish(self) -> list[Section]:
        self.end_paragraph()
        return [Section("\n\n".join(paragraphs), meta) for paragraphs, meta in self._sections]

"""The page at ``/``, and the trees that it shows."""

import base64
import hashlib
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydfs._analysis.search import compile_pattern, search
from pydfs._analysis.tagset_check import tests_entities
from pydfs._base.errors import InputError
from pydfs._base.svg import draw_sentence, escape
from pydfs._serve.models import Model, Models
from pydfs._serve.process import required_data

_MAX_SENTENCES = 100
_MAX_MATCHES = 1000


def build_page(models: Models) -> tuple[str, dict[str, str]]:
    """Return the page, and headers that let a browser run only its own style and script."""
    page, style, script = (
        Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".html", ".css", ".js")
    )
    options = "".join(
        f'<option value="{escape(model.name)}">{escape(model.title)}</option>'
        for model in models.by_name.values()
    )
    policy = (
        f"default-src 'none'; connect-src 'self'; img-src data:; "
        f"style-src {_fingerprint(style)}; script-src {_fingerprint(script)}"
    )
    html = page.format(options=options, style=style, script=script)
    return html, {"Content-Security-Policy": policy}


def _fingerprint(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def draw_trees(model: Model, fields: Mapping[str, str]) -> dict[str, Any]:
    """Draw every sentence or, given a pattern, those that match, with each match's words."""
    pattern = fields.get("pattern", "").strip()
    if pattern and tests_entities(compile_pattern(pattern)) and not model.finds_entities:
        raise InputError(
            f"the pattern needs named entities, but the model {model.name} has not learned them"
        )
    document = model.page_parser(required_data(fields))
    sentences = document.sentences
    matches = list(itertools.islice(search(pattern, sentences), _MAX_MATCHES)) if pattern else []
    by_sentence = itertools.groupby(matches, lambda match: match.sentence)
    shown = [(sentence, list(found)) for sentence, found in by_sentence]
    shown = shown if pattern else [(sentence, []) for sentence in sentences]
    trees = [
        {
            "text": sentence.text,
            "svg": draw_sentence(
                sentence, {word.id for one in found for word in one.words}, lemmas=True
            ),
            "entities": [[span.text, span.label] for span in sentence.entities]
            if model.finds_entities
            else [],
            "words": [word[:8] for word in sentence],
            "matches": [
                [[name, word.form] for name, word in one.names.items() if word] for one in found
            ],
        }
        for sentence, found in shown[:_MAX_SENTENCES]
    ]
    summary = _counted(len(sentences), "sentence", "sentences")
    if pattern:
        at_least = "At least " * (len(matches) == _MAX_MATCHES)
        summary = f"{at_least}{_counted(len(matches), 'match', 'matches')} in {summary}"
    if len(trees) < len(shown):
        summary += f"; the first {len(trees)} trees are drawn"
    return {
        "summary": summary,
        "language": model.title,
        "trees": trees,
        "conllu": document.to_conllu(),
    }


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"

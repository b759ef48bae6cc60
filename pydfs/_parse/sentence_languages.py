"""Choose the languages of tokenized sentences in order, before threads share them."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from pydfs import _core
from pydfs._base.sentence import Sentence
from pydfs._base.threads import batches

_BATCH_SENTENCES = 50  # The first batch is also the opening that a file's first sentence leans on.


def with_languages(
    engine: _core.Engine, sentences: Iterable[Sentence], report_unparsed: Callable[[int], None]
) -> Iterator[tuple[Sentence, str]]:
    """A sentence leans on the earlier ones from the same source."""
    unparsed = 0
    for _, of_one_source in itertools.groupby(sentences, lambda sentence: sentence._source):
        carry = None
        for batch in batches(of_one_source, lambda sentence: 1, _BATCH_SENTENCES):
            if carry is None:
                carry = engine.start_file(" ".join(word.form for one in batch for word in one))
            languages = engine.choose_languages([(s._columns, s._index) for s in batch], carry)
            unparsed += languages.count(_core.UNDETERMINED)
            yield from zip(batch, languages, strict=True)
    report_unparsed(unparsed)

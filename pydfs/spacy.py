"""The names under which spaCy pipelines and vocabularies pickle. They need the ``spacy`` extra."""

from pydfs._base.spacy_doc import noun_chunks
from pydfs._integrations.spacy_component import Component

__all__ = ["Component", "noun_chunks"]

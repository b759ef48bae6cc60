"""Make a verb such as "become" the head of its clause, where an old treebank has it as a copula."""

from collections.abc import Collection, Sequence

from pydfs import Word

# These modify the clause, and not the predicate.
_CLAUSAL = {"nsubj", "csubj", "aux", "mark", "cc", "advcl", "discourse", "parataxis", "punct"}


def with_verbs_as_heads(words: Sequence[Word], lemmas: Collection[str]) -> list[Word]:
    """Each such verb takes the place of its predicate, which becomes its `xcomp`."""
    tree = list(words)
    for at in range(len(tree)):
        verb = tree[at]
        if verb.lemma not in lemmas or verb.deprel != "cop" or not verb.head:
            continue
        predicate = tree[verb.head - 1]
        tree = [
            word._replace(head=verb.id) if _moves(word, verb, predicate) else word for word in tree
        ]
        tree[at] = verb._replace(upos="VERB", head=predicate.head, deprel=predicate.deprel)
        tree[predicate.id - 1] = predicate._replace(head=verb.id, deprel="xcomp")
    return tree


def _moves(word: Word, verb: Word, predicate: Word) -> bool:
    relation = (word.deprel or "").partition(":")[0]
    is_beyond_verb = word.id < verb.id < predicate.id or word.id > verb.id > predicate.id
    is_clause = relation == "conj" and word.upos == "VERB"
    return word.head == predicate.id and (relation in _CLAUSAL or is_beyond_verb or is_clause)

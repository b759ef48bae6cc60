"""Let the dictionary correct a teacher's parts of speech, before a student learns from them."""

import functools
import math

from pydfs import _core
from pydfs._base.word import Word, misc_value


class TagCorrector:
    """Weighs the teacher's two best tags by whether the dictionary has the word under each.

    A teacher that learned from news takes a rare verb form, such as an imperative, for a noun.
    """

    def __init__(self, text_model: _core.Archive) -> None:
        self._cost = functools.cache(_core.LemmaModel(text_model).cost_of_tag)

    def __call__(self, word: Word) -> Word:
        choice = misc_value(word.misc, "RivalUpos") or ""
        rival, _, percent = choice.rpartition(":")
        if not (word.misc and word.upos and percent.isdecimal() and int(percent) <= 100):
            return word
        cost = self._cost(word.form, word.upos)
        if not cost or self._cost(word.form, rival) != 0:
            return word
        weight = int(percent) * math.exp(cost)
        share = round(100 * weight / (weight + 100 - int(percent)))
        if share > 50:
            # The other columns went with the old tag, so they are now unknown.
            rival, share, word = word.upos, 100 - share, _with_upos_alone(word, rival)
        misc = (word.misc or "").replace(f"RivalUpos={choice}", f"RivalUpos={rival}:{share}")
        return word._replace(misc=misc)


def _with_upos_alone(word: Word, upos: str) -> Word:
    return word._replace(upos=upos, xpos=None, feats=None)

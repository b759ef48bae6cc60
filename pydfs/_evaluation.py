"""Where pickles of the first release look for `Scores`."""

from pydfs._eval.scores import Scores as Scores

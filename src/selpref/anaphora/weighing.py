"""Weigh the evidence for each pronoun's candidates, and choose among them."""

from collections.abc import Mapping
from itertools import islice

import numpy as np
import polars as pl

from selpref.anaphora import salience
from selpref.anaphora.candidates import disjoint, find_candidates
from selpref.anaphora.mentions import Mentions
from selpref.anaphora.nouns import Nouns
from selpref.anaphora.pleonastic import pleonastic
from selpref.anaphora.preference import preferences
from selpref.corpus.tree import NONE, Mask, Rows, rows_of
from selpref.scorers import Scorer
from selpref.scorers.arrays import Floats

# Each factor's features, with their weights in log odds.
FACTORS = {
    "agreement": {"agreement": 0.75, "people": 1.0},
    "recency": {"sentences": -2.0, "words": -0.5},
    "prominence": {"embedded": -1.0, "minor": -1.0, "definite": 0.5, "pronoun": -0.5},
    "parallel": {"same_role": 0.75, "same_verb": 1.0},
    "binding": {"binder": 20.0, "commands": 0.5, "ahead": -1.0},
    "frequency": {"frequency": 0.5},
    "identity": {"identity": 1.0},
    "fit": {"fit": 1.5},
    "frame": {"frame": 1.5},
}
WEIGHTS = {name: weight for group in FACTORS.values() for name, weight in group.items()}
_KEPT = 16  # the likeliest mentions, which alone are weighed in full
_TOPICAL = 2.0  # until then, the frequency of the noun that a pronoun means
_GLANCE = 2  # mentions that a first pass looks at, to learn who the verb's other arguments are


class Evidence:
    """The candidates of a text's referring pronouns, and their features.

    Some features are of one mention, be it a noun or an earlier pronoun. The others are of the
    noun, and count once however many of the candidates mean it.
    """

    def __init__(self, m: Mentions, nouns: Nouns, scorer: Scorer | None) -> None:
        self.mentions = m
        self.pronouns = pronouns = rows_of(m.pronoun & ~(empty := pleonastic(m)))
        agreement = nouns.agreement()
        window = find_candidates(m, pronouns, agreement, empty)
        self._disjoint = disjoint(m)
        self._frequency = salience.frequency(m)
        features = salience.mention_features(m, nouns, agreement, pronouns, window)
        topical = np.where(m.pronoun, _TOPICAL, self._frequency[m.word])
        scores = _weighted(features | {"frequency": topical[window]}, WEIGHTS)
        order = np.argsort(np.where(window == NONE, np.inf, -scores), kind="stable")[:, :_KEPT]
        self.candidates = candidates = np.take_along_axis(window, order, 1)
        self._of_mention: dict[str, Floats] = {
            name: np.take_along_axis(x, order, 1).astype(float) for name, x in features.items()
        }
        self._of_noun = {"identity": salience.identity(m, nouns, pronouns, candidates)}
        if scorer is not None:
            likely = self.referents(WEIGHTS, _GLANCE)
            lemmas = nouns.lemmas().gather(likely)
            self._of_noun |= preferences(m, scorer, lemmas, pronouns, candidates)

    def referents(self, weights: Mapping[str, float], top: int | None = None) -> Rows:
        """For each token, the noun that it means, or `NONE`. A noun means itself.

        Pronouns are settled in reading order, each among its `top` likeliest mentions. A noun's
        odds are the sum of those of its mentions, times those that it has as a noun.
        """
        m = self.mentions
        odds, own_odds = (
            np.exp(_weighted(features, weights)) for features in (self._of_mention, self._of_noun)
        )
        width = self.candidates[:, :top].shape[1]
        columns = (x[:, :top].ravel().tolist() for x in (self.candidates, odds, own_odds))
        mentions = zip(*columns, strict=True)
        referent, word = np.where(m.noun, m.row, NONE).tolist(), m.word.tolist()
        topical = np.exp(weights["frequency"] * self._frequency).tolist()
        for pronoun in self.pronouns.tolist():
            nouns: dict[int, list[float]] = {}  # word: its mentions' odds, its own, its row
            for candidate, of_mention, of_noun in islice(mentions, width):
                if (meant := referent[candidate]) == NONE:
                    continue
                if (entry := nouns.get(key := word[meant])) is None:
                    nouns[key] = [of_mention, of_noun if meant == candidate else 1, meant]
                else:
                    entry[0] += of_mention
                    if meant == candidate:
                        entry[1] = of_noun
            for other in self._disjoint.get(pronoun, ()):
                nouns.pop(word[referent[other]], None)
            best = 0.0
            for key, (of_mentions, of_noun, meant) in nouns.items():
                if (total := of_mentions * of_noun * topical[key]) > best:
                    best, referent[pronoun] = total, meant
        return np.array(referent)

    def features(self, referent: Rows) -> pl.DataFrame:
        """A row for each `row` of a pronoun and `mention` that means a `noun`, with its features.

        `word` is the same for the mentions of one noun. `allowed` is false if binding rules it out.
        """
        m, meant = self.mentions, referent[self.candidates]
        at = np.nonzero(meant != NONE)
        pronoun, words = self.pronouns[at[0]], m.word[meant[at]]
        barred = [
            one * len(m.row) + m.word[referent[other]]
            for one, others in self._disjoint.items()
            for other in others
            if other < one or m.noun[other]  # a later pronoun had no referent yet
        ]
        table = pl.DataFrame(
            {
                "row": pronoun,
                "mention": self.candidates[at],
                "noun": meant[at],
                "word": words,
                "allowed": ~np.isin(pronoun * len(m.row) + words, barred),
                "frequency": self._frequency[words],
            }
            | {name: x[at] for name, x in (self._of_mention | self._of_noun).items()}
        )
        own = pl.when(pl.col("mention") == pl.col("noun")).then(pl.col(list(self._of_noun)))
        return table.with_columns(own.max().over("row", "word").fill_null(0))


def _weighted(features: Mapping[str, Floats | Mask], weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(weights[name] * values for name, values in features.items()))

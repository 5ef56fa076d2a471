"""A linear-chain CRF over a page's paragraphs, which reads the classifier's probabilities."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np

from subdoc.prediction.labels import CLASSES, Floats, Integers

NEIGHBOURS = (-2, -1, 1, 2)
INPUTS = len(CLASSES) * (len(NEIGHBOURS) + 1) + 3


@dataclass(frozen=True)
class Chain:
    """`starts` gives the first row of each page, whose rows follow in order."""

    weights: Floats  # INPUTS by classes.
    transitions: Floats

    @classmethod
    def fit(cls, probabilities: Floats, starts: Integers, labels: Integers) -> Self:
        import pycrfsuite

        trainer = pycrfsuite.Trainer(verbose=False)
        trainer.set_params({"c2": 10.0, "max_iterations": 40, "feature.minfreq": -1e30})
        names = list(map(str, range(INPUTS)))
        pages = np.split(_inputs(probabilities, starts), starts[1:])
        for rows, classes in zip(pages, np.split(labels, starts[1:]), strict=True):
            items = [dict(zip(names, row, strict=True)) for row in rows.tolist()]
            trainer.append(items, list(map(str, classes)))
        with TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "crf")))
            with pycrfsuite.Tagger().open(path) as tagger:
                learned = tagger.info()
        chain = cls(np.zeros((INPUTS, len(CLASSES))), np.zeros((len(CLASSES), len(CLASSES))))
        for (name, label), weight in learned.state_features.items():
            chain.weights[int(name), int(label)] = weight
        for (before, after), weight in learned.transitions.items():
            chain.transitions[int(before), int(after)] = weight
        return chain

    def marginals(self, probabilities: Floats, starts: Integers) -> Floats:
        """Forward-backward, on all the pages at once."""
        fits = softmax(_inputs(probabilities, starts) @ self.weights)
        steps = np.exp(self.transitions)
        lengths = np.diff(starts, append=len(fits))
        forward, backward = fits.copy(), np.ones_like(fits)
        firsts, lasts = starts, starts + lengths - 1
        for step in range(1, lengths.max(initial=0)):
            if not (going := lengths > step).all():
                firsts, lasts, lengths = firsts[going], lasts[going], lengths[going]
            ahead, behind = firsts + step, lasts - step
            forward[ahead] = normalised(forward[ahead - 1] @ steps * fits[ahead])
            backward[behind] = normalised((backward[behind + 1] * fits[behind + 1]) @ steps.T)
        return normalised(forward * backward)


def _inputs(probabilities: Floats, starts: Integers) -> Floats:
    rows = np.arange(len(probabilities))
    lengths = np.diff(starts, append=len(rows))
    first, last = np.repeat(starts, lengths), np.repeat(starts + lengths - 1, lengths)
    near = [probabilities[np.clip(rows + offset, first, last)] for offset in NEIGHBOURS]
    # The ends lack a transition, so without weights of their own short pages would be skewed.
    ends = (rows == first, rows == last)
    return np.column_stack([np.log(probabilities + 1e-4), *near, *ends, np.ones(len(rows))])


def softmax(scores: Floats) -> Floats:
    return normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))


def normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=1, keepdims=True)
    return shares

"""Floors on the documents that the rules were tuned on. The benchmark scores the others."""

import pytest

from subdoc.timex.tagger import tag
from tests.support.outside import shared
from tests.timex import timeml


@pytest.mark.parametrize(
    ("names", "relaxed_f1", "value_f1"),
    [(timeml.NEWS, 0.94, 0.805), (["wikiwars_timex3"], 0.94, 0.86), (["tweets_train"], 0.885, 0)],
)
def test_accuracy_does_not_fall(names, relaxed_f1, value_f1):
    scores = timeml.score(timeml.read(shared("data/timex"), *names, held_out=False), tag)
    assert scores.relaxed_f1 >= relaxed_f1
    assert scores.value_f1 >= value_f1


def test_value_f1_is_relaxed_f1_times_value_accuracy():
    document = timeml.parse(
        "sample",
        """<DCT><TIMEX3 value="2015-06-10"/></DCT><TEXT>
        <TIMEX3 type="DATE" value="2015-06-09">Yesterday</TIMEX3> &amp; in
        early <TIMEX3 type="DATE" value="2009-01">2009</TIMEX3>, at
        <TIMEX3 type="TIME" value="X">teatime</TIMEX3>, for two days, not three weeks.</TEXT>""",
    )
    assert timeml.score([document], tag) == pytest.approx((3, 2 / 7, 4 / 7, 1, 1 / 2, 2 / 7))

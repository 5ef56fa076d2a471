import pytest

from tests.timex import samples, sentences
from tests.timex.marking import marked


def each(examples):
    return pytest.mark.parametrize("example", examples, ids=range(len(examples)))


@each(samples.STATED)
def test_a_stated_date_is_read_as_written(example):
    assert marked(example) == example


@each(samples.WEB)
def test_the_forms_of_the_web_are_read(example):
    assert marked(example) == example


@each(samples.RELATIVE)
def test_relative_dates_count_from_the_documents_date(example):
    assert marked(example) == example


@each(samples.BY_TENSE)
def test_tense_chooses_between_the_last_and_the_next(example):
    assert marked(example) == example


@each(samples.BY_MENTION)
def test_a_story_counts_from_its_own_dates(example):
    assert marked(example) == example


@each(samples.TIMES)
def test_a_time_takes_the_day_beside_it(example):
    assert marked(example) == example


@each(samples.DURATIONS_AND_SETS)
def test_durations_and_sets_get_their_values(example):
    assert marked(example) == example


@each(samples.RANGES)
def test_each_end_of_a_range_borrows_from_the_other(example):
    assert marked(example) == example


@each(samples.CHINESE_AND_JAPANESE)
def test_chinese_and_japanese_are_read(example):
    assert marked(example) == example


@each(samples.NOT_TIMES)
def test_lookalikes_are_left_alone(example):
    assert marked(example) == example


@each(samples.UNDATED)
def test_with_no_date_the_unknown_is_written_as_x(example):
    assert marked(example, None) == example


@each(sentences.ALL)
def test_running_text_gives_its_dates_and_nothing_else(example):
    assert marked(example) == example

"""Which paragraphs keep their date from one version to the next, and which are new."""

import unicodedata

import pytest

from subdoc.timestamping.dating import date_page
from tests.support.pages import A, B, C
from tests.support.yearly import Reply, first_seen, history, rows

TICKETS = "Tickets are sold at the kiosk on the quay, which opens half an hour before we sail."
DOGS = "Dogs are welcome on the open deck as long as they stay on a lead."
CAFE = "The cafe serves soup, rolls and coffee until the last crossing of the evening has left."
LONG = f"{TICKETS} {CAFE}"


def release(n):
    return f"Version 2.{n} was released on {n + 3} March {2000 + n}, and fixes {7 * n % 11} bugs."


def build(n):
    return f"Build {400 + n} passed {90 + 3 * n} of the checks and is ready to be tried out."


def fare(route, price):
    return f"A return ticket to {route} costs {price} pounds, and children pay half of that."


@pytest.mark.parametrize(
    "edited",
    [
        TICKETS.replace("kiosk", "kiosque"),
        TICKETS.upper(),
        TICKETS.replace("which opens half an hour before we sail", "open from eight each day"),
        "The kiosk on the quay, which opens half an hour before we sail, is where tickets are.",
        f"{TICKETS} Cards are accepted, but the machine often has no signal, so bring some cash.",
        f"Since the old office burned down in the great storm, things have changed. {TICKETS}",
        "Tickets are sold at the kiosk on the quay.",
        f"4.2 {TICKETS}",
    ],
    ids=["typo", "case", "reworded", "reordered", "extended", "prefixed", "cut", "numbered"],
)
def test_an_edited_paragraph_keeps_its_date_and_has_a_newer_wording(edited):
    row = rows({2001: [A, TICKETS, B], 2002: [A, edited, B]})[1]
    assert (row.absent_at, row.first_seen, row.wording_seen) == (None, 2001, 2002)


def test_a_short_line_that_grows_into_a_paragraph_keeps_its_date():
    line = "Dogs are welcome aboard."
    assert first_seen([A, line, B], [A, f"{line} {CAFE} {TICKETS}", B])[1] == 2001


def test_many_small_edits_keep_the_date_though_no_word_is_left():
    words, others = TICKETS.split(), f"{C} {DOGS}".split()
    versions = [[A, " ".join(others[:n] + words[n:]), B] for n in range(0, len(words) + 2, 2)]
    assert first_seen(*versions) == [2001] * 3


def test_another_paragraph_in_the_same_place_is_new():
    assert first_seen([A, TICKETS, B], [A, CAFE, B]) == [2001, 2002, 2001]


def test_a_copy_with_another_ending_is_new_while_its_model_stays():
    copy = "Tickets are sold at the kiosk on the quay, which also rents out deckchairs."
    assert first_seen([A, TICKETS], [A, copy, TICKETS]) == [2001, 2002, 2001]


def test_an_exact_copy_is_as_old_as_its_words():
    assert first_seen([A, B], [A, B, C, A]) == [2001, 2001, 2002, 2001]


def test_moving_changes_nothing():
    dating = date_page(history({2004: [A, B, C], 2006: [C, A, B]}))
    assert [(line.born, len(line.stays)) for line in dating.lineages] == [(0, 1)] * 3


def test_a_paragraph_that_is_moved_and_edited_at_once_keeps_its_date():
    assert first_seen([TICKETS, A, B, C], [A, B, C, TICKETS.replace("half an", "an")]) == [2001] * 4


@pytest.mark.parametrize(
    "markup",
    [
        '<table><tr><td>It\'s <b>never</b> too late to book a "day return" to the café<td>{}',
        "<ul><li>It’s never  too late\nto book a “day return” to the caf&eacute;<li>{}</ul>",
        "It&#39;s never&nbsp;too late to book a « day return » to the cafe\u0301<br><br>{}",
        "<div>It's ne&shy;ver too late<br>to book a ``day return'' to the café</div>{}",
    ],
)
def test_markup_spacing_and_quote_style_are_no_new_wording(markup):
    text = 'It\'s never too late to book a "day return" to the café'
    found = rows({2001: [text, A], 2002: Reply(markup.format(A).encode())})
    assert [(row.first_seen, row.wording_seen) for row in found] == [(2001, 2001)] * 2


def test_a_wording_that_comes_back_dates_from_its_first_appearance():
    found = rows({2001: [A, DOGS], 2002: [A, DOGS.replace("Dogs", "Pets")], 2003: [A, DOGS]})
    assert (found[1].first_seen, found[1].wording_seen) == (2001, 2001)


@pytest.mark.parametrize(
    "after",
    [
        [A, TICKETS, CAFE, B],
        [CAFE, A, B, TICKETS],
        [A, TICKETS.replace("kiosk", "hut"), CAFE.replace("soup", "stew"), B],
        [A, TICKETS, f"{CAFE} {C}", B],
    ],
    ids=["in place", "moved apart", "both edited", "one extended to the old length"],
)
def test_both_halves_of_a_split_keep_the_date(after):
    assert first_seen([A, LONG, B], after) == [2001] * 4


def test_a_new_paragraph_between_the_halves_is_new():
    assert first_seen([A, LONG], [A, TICKETS, DOGS, CAFE]) == [2001, 2001, 2002, 2001]


def test_lines_that_become_a_list_keep_their_date():
    lines = [fare(route, n) for n, route in enumerate(["Skerry", "Holm", "Ness", "Voe"])]
    assert first_seen([A, "<br>".join(lines)], [A, *lines]) == [2001] * 5


def test_every_piece_of_a_huge_block_keeps_its_date():
    lines = [" ".join(f"w{n}x{k}" for k in range(12)) for n in range(600)]
    assert set(first_seen([" ".join(lines)], lines)) == {2001}


@pytest.mark.parametrize("merged", [f"{LONG} {DOGS}", f"{DOGS} {LONG}"])
def test_a_merge_takes_the_date_of_its_longer_part(merged):
    assert first_seen([A, LONG], [A, LONG, DOGS], [A, merged]) == [2001, 2001]
    assert first_seen([A, DOGS], [A, LONG, DOGS], [A, merged]) == [2001, 2002]


def test_parts_that_merge_and_move_at_once_keep_the_longer_ones_date():
    assert first_seen([CAFE, A, B], [CAFE, DOGS, A, B], [A, B, f"{CAFE} {DOGS}"])[2] == 2001


def test_a_merged_part_is_not_removed():
    dating = date_page(history({2001: [A, LONG, DOGS], 2002: [A, f"{LONG} {DOGS}"]}))
    assert [line.merged for line in dating.lineages] == [False, False, True]


@pytest.mark.parametrize(
    "back",
    [LONG, LONG.replace("Tickets", "Passes"), LONG.replace("left", "gone"), f"{LONG} {DOGS}", CAFE],
    ids=["as it was", "start edited", "end edited", "extended", "in part"],
)
def test_a_restored_paragraph_keeps_its_date(back):
    assert first_seen([A, LONG, B], [A, B], [A, B, C], [A, B, C, back])[-1] == 2001


def test_a_sentence_cut_from_a_paragraph_keeps_its_date_when_it_returns_alone():
    assert first_seen([A, LONG], [A, TICKETS], [CAFE, A, TICKETS]) == [2001] * 3


def test_a_paragraph_returns_however_much_was_removed_since():
    filler = [" ".join(f"w{n}x{k}" for k in range(12)) for n in range(500)]
    edited = TICKETS.replace("kiosk", "hut")
    assert first_seen([A, TICKETS, *filler], [A, *filler], [A, B], [A, B, edited])[-1] == 2001


def test_a_visitor_count_is_one_paragraph():
    years = {y: [A, f"You are visitor number {y * 37} since we began."] for y in (2004, 2005, 2006)}
    assert rows(years)[1][2:4] == (2004, 2006)
    assert len(date_page(history(years)).lineages) == 2


def test_rows_of_a_table_keep_their_dates_when_every_number_changes():
    versions = [
        [fare("Holm", 12), fare("Voe", 20)],
        [fare("Holm", 12), fare("Skerry", 15), fare("Voe", 20)],
        [fare("Holm", 15), fare("Ness", 12), fare("Skerry", 20), fare("Voe", 25)],
    ]
    assert first_seen(*versions) == [2001, 2003, 2002, 2001]


def test_rows_that_keep_their_dates_and_change_their_counts_are_the_same_rows():
    def season(year, count):
        return f"In the {year} season we carried {count} cars and {count * 3} people across."

    before = [season(1998, 410), season(1999, 520), season(2000, 630)]
    assert first_seen(before, [before[0], season(1999, 521), season(2000, 700)]) == [2001] * 3


@pytest.mark.parametrize("entry", [release, build])
@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("kept", [2, 3, 9])
def test_each_entry_of_a_list_is_new_even_as_an_old_one_drops_off(entry, order, kept):
    versions = [[A, *[entry(k) for k in range(1, n + 1)][-kept:][::order], B] for n in range(1, 7)]
    assert first_seen(*versions)[1:-1] == list(range(2001, 2007))[-kept:][::order]


def test_an_entry_is_new_though_its_look_alikes_stand_far_apart():
    def entry(n):
        return [release(n), *(" ".join(f"w{n}x{k}y{i}" for i in range(8)) for k in range(12))]

    assert first_seen(entry(2) + entry(1), entry(3) + entry(2))[0] == 2002


def test_dated_entries_that_replace_a_whole_list_are_new():
    before, after = ([A, *map(release, numbers), B] for numbers in ((3, 2, 1), (6, 5, 4)))
    assert first_seen(before, after) == [2001, 2002, 2002, 2002, 2001]


def test_an_entry_does_not_restore_a_removed_look_alike():
    assert first_seen([A, release(1)], [A, B], [A, B, release(2)])[-1] == 2003


def test_a_corrected_entry_keeps_its_date_while_another_arrives():
    corrected = release(2).replace("bugs", "bugs in all")
    assert first_seen([release(2), release(1)], [release(3), corrected, release(1)])[:2] == [
        2002,
        2001,
    ]


def test_across_unread_captures_position_alone_links_no_look_alikes():
    before, after = ([A, *map(build, numbers), B] for numbers in ((1, 2, 3), (7, 8, 9)))
    assert {row.first_seen for row in rows({2001: before, 2003: after})} == {2001}
    unsure = rows({2001: before, 2002: "unread", 2003: after})
    assert [row.first_seen for row in unsure] == [2001, 2003, 2003, 2003, 2001]


def test_across_unread_captures_words_still_link():
    def version(n):
        return [fare("Holm", n), fare("Voe", n + 5), f"This page has been read {n} times so far."]

    found = rows({2001: version(10), 2002: "unread", 2003: version(30)})
    assert [row.first_seen for row in found] == [2001] * 3


# A sentence, the same one edited, and two that are unrelated.
SCRIPTS = {
    "Japanese": (
        "連絡船は毎朝七時に北の桟橋から出発し、夕方まで一時間ごとに運航しています。",
        "連絡船は毎朝八時に南の桟橋から出発し、夕方まで一時間ごとに運航しております。",
        "自転車の持ち込みは無料ですが、ご自分で船内まで運んでください。",
        "悪天候の日には海岸沿いの道路を代行バスが灯台まで走ります。",
    ),
    "Chinese": (
        "渡轮每天早上七点从北码头出发，每小时一班，直到傍晚为止。",
        "渡轮每天早上八点从南码头出发，每小时一班，一直到傍晚为止。",
        "自行车可以免费携带，但乘客必须自己把它搬上船。",
        "遇到恶劣天气时，将有巴士沿海岸公路开往灯塔。",
    ),
    "Russian": (
        "Паром отходит от северного причала каждый час с рассвета до заката.",
        "Паром отправляется от южного причала каждый час с рассвета до заката.",
        "Велосипеды перевозятся бесплатно, если владельцы сами заносят их на борт.",
        "В шторм вдоль берега до самого маяка ходит автобус.",
    ),
    "Arabic": (
        "تغادر العبارة من الرصيف الشمالي كل ساعة من الفجر حتى الغروب.",
        "تنطلق العبارة من الرصيف الجنوبي كل ساعة من الفجر حتى الغروب.",
        "تنقل الدراجات مجانا بشرط أن يحملها أصحابها إلى السفينة.",
        "عند سوء الطقس تسير حافلة بديلة على طريق الساحل نحو المنارة.",
    ),
    "Hindi": (
        "नौका सुबह से शाम तक हर घंटे उत्तरी घाट से रवाना होती है।",
        "नौका सुबह से रात तक हर घंटे दक्षिणी घाट से रवाना होती है।",
        "साइकिल मुफ़्त ले जा सकते हैं, बशर्ते आप उसे खुद चढ़ाएँ।",
        "खराब मौसम में एक बस तट के किनारे प्रकाशस्तंभ तक चलती है।",
    ),
    "Thai": (
        "เรือข้ามฟากออกจากท่าเรือทิศเหนือทุกชั่วโมงตั้งแต่เช้าจนถึงค่ำ",
        "เรือข้ามฟากออกจากท่าเรือทิศใต้ทุกครึ่งชั่วโมงตั้งแต่เช้าจนถึงค่ำ",
        "นำจักรยานขึ้นได้โดยไม่เสียค่าใช้จ่ายแต่ต้องยกด้วยตัวเอง",
        "เมื่อสภาพอากาศไม่ดีจะมีรถโดยสารวิ่งเลียบชายฝั่งไปยังประภาคาร",
    ),
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_rules_hold_in_every_script(script):
    text, edited, second, third = SCRIPTS[script]
    assert first_seen([text, A, B], [A, B, edited]) == [2001] * 3
    assert first_seen([A, text, B], [A, third, B]) == [2001, 2002, 2001]
    assert first_seen([A, text + second], [A, text, third, second]) == [2001, 2001, 2002, 2001]
    assert (
        first_seen([A, text + third], [A, text + third, second], [A, text + third + second])
        == [2001] * 2
    )


def test_japanese_entries_that_look_alike_are_new():
    def entry(n):
        return (
            f"{2000 + n}年{n}月{n + 9}日にバージョン4.{n}を公開しました。不具合を修正しています。"
        )

    assert first_seen([entry(2), entry(1)], [entry(4), entry(3)]) == [2002, 2002]


def test_decomposed_accents_do_not_hide_an_edit():
    text = "Les vélos déjà réservés sont embarqués à côté de la dernière rangée."
    edited = unicodedata.normalize("NFD", text.replace("dernière", "première"))
    assert first_seen([text, A, B], [A, B, edited]) == [2001] * 3


def test_a_page_of_thousands_is_followed_through_a_shift_and_an_edit():
    lines = [" ".join(f"w{n}x{k}" for k in range(8)) for n in range(3000)]
    after = [A, *lines[:1500], f"{lines[1500]} indeed", *lines[1501:], B]
    assert first_seen(lines, after) == [2002, *[2001] * 3000, 2002]

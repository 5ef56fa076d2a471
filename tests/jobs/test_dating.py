"""What later runs do to the rows of earlier ones."""

from subdoc.alembic import open_store
from subdoc.db.captures import store_from_file
from subdoc.db.models import Kind
from subdoc.db.pages import ensure_documents, find_page
from subdoc.jobs import dating, documents
from subdoc.jobs.redating import redate
from tests.db.rows import execute, query, tables, windows, years
from tests.support.pages import URL, A, B, C, html
from tests.warc.samples import clueweb12, read, response, save, stamp

A2 = A.replace("every hour", "every half hour")
A0 = A.replace("north pier", "old north pier")


def ids(db):
    return dict(query(db, "SELECT text, paragraph_id FROM dated_paragraphs"))


def changes(db, where="TRUE"):
    rows = query(
        db,
        "SELECT change, old_text, new_text, changed_after, changed_by FROM changes"
        f" WHERE {where} ORDER BY changed_by, change",
    )
    return [(*row[:3], *years(row[3:])) for row in rows]


def test_a_paragraph_keeps_its_id_through_edits_and_later_or_earlier_captures(add, db):
    add(response(html(A, B), 2005))
    first = ids(db)
    add(response(html(C, A2), 2006))
    assert ids(db)[A2] == first[A]
    assert query(db, "SELECT paragraph_id FROM removed_paragraphs") == [(first[B],)]
    later = ids(db)
    add(response(html(A0), 2003), response(html(C, A2, B), 2007))
    assert ids(db) == later | {B: first[B]}
    assert windows(db) == {A2: (None, 2003), B: (2003, 2005), C: (2005, 2006)}


def test_a_later_capture_leaves_clueweb_and_pinned_documents_as_they_are(add, db):
    add(response(html(A), 2004), clueweb12("clueweb12-0000tw-00-00013", html(A, B)))
    with open_store(db, write=True) as store, store.write() as connection:
        ensure_documents(connection, {(find_page(connection, URL), Kind.PINNED, stamp(2005)): URL})
    redate(db=db, workers=1)

    def fixed():
        own = "WHERE document_id IN (SELECT document_id FROM documents WHERE kind <> 'latest')"
        names = ("documents", "dated_paragraphs", "removed_paragraphs", "wordings")
        return [set(query(db, f"SELECT * FROM {name} {own}")) for name in names]

    before = fixed()
    assert list(map(len, before)) == [2, 3, 0, 3]
    add(response(html(A2, C), 2013, URL.replace("http", "https")), response(b"", 2014, status=404))
    assert fixed() == before


def test_changes_name_each_kind_with_its_wordings_window_and_run(add, db):
    add(response(html(A, B), 2004))
    second = add(response(html(A2), 2005), response(html(A2, C), 2006)).run_id
    third = add(response(html(A2, B, C), 2007), response(b"", 2008, status=410)).run_id
    assert changes(db, f"run = {second}") == [
        ("edited", A, A2, 2004, 2005),
        ("removed", B, None, 2004, 2005),
        ("added", None, C, 2005, 2006),
    ]
    assert changes(db, f"run = {third}") == [
        ("restored", None, B, 2006, 2007),
        ("gone", None, None, 2007, 2008),
    ]


def test_a_first_dating_is_news_in_no_run_then_or_later(add, db):
    add(response(html(A, C), 2004), response(html(A, B), 2006), response(b"", 2007, status=404))
    add(response(b"", 2008, status=404))
    redate(db=db, workers=1)
    assert len(changes(db)) == 3
    assert changes(db, "run IS NOT NULL") == []


def test_a_move_is_no_change(add, db):
    add(response(html(A, B, C), 2004))
    add(response(html(C, A, B), 2006))
    assert changes(db) == []
    assert windows(db) == dict.fromkeys([A, B, C], (None, 2004))


def test_a_late_capture_narrows_old_news_and_brings_its_own(add, db):
    add(response(html(A), 2004))
    second = add(response(html(A, B), 2008)).run_id
    late = add(response(html(C, A, B), 2006)).run_id
    assert changes(db, f"run = {second}") == [("added", None, B, 2004, 2006)]
    assert changes(db, f"run = {late}") == [
        ("added", None, C, 2004, 2006),
        ("removed", C, None, 2006, 2008),
    ]


def test_changes_see_short_blocks_and_mark_counters(add, db):
    promise = "We do not sell your data."
    add(response(html(A, "Visitors: 1041", promise), 2004))
    add(response(html(A, "Visitors: 2977"), 2005))
    assert changes(db, "NOT ticking") == [("removed", promise, None, 2004, 2005)]
    assert changes(db, "ticking") == [("edited", "Visitors: 1041", "Visitors: 2977", 2004, 2005)]


def test_a_page_of_only_short_blocks_has_news_too(add, db):
    add(response(html("Timetable", "Closed on Sundays"), 2004))
    second = add(response(html("Timetable"), 2005)).run_id
    assert changes(db, f"run = {second}") == [("removed", "Closed on Sundays", None, 2004, 2005)]


def test_the_next_run_dates_again_what_an_older_algorithm_dated_and_calls_it_no_news(add, db):
    add(response(html(A), 2004), response(html(A, B), 2006))
    execute(
        db,
        "UPDATE page_documents SET algorithm = algorithm - 1",
        f"UPDATE paragraph_wordings SET text = 'misread' WHERE text = '{B}'",
    )
    assert add(response(html(C), url=f"{URL}2")).pages == 2
    assert windows(db)[B] == (2004, 2006)
    assert changes(db, "run IS NOT NULL") == []
    assert add(response(html(C), url=f"{URL}3")).pages == 1


def test_a_capture_that_arrives_during_dating_is_not_missed(add, db, monkeypatch):
    arriving = [read(save("late.warc", response(html(A, B), 2006)))[0]]

    def date_while_another_run_writes(page, document):
        while arriving:
            with open_store(db, write=True) as store, store.write() as connection:
                store_from_file(connection, "late.warc", arriving.pop())
        return documents.date_document(page, document)

    monkeypatch.setattr(dating, "date_document", date_while_another_run_writes)
    assert add(response(html(A), 2004)).pages == 1
    assert windows(db) == {A: (None, 2004), B: (2004, 2006)}


def test_pages_too_big_to_load_or_write_together_are_all_dated(add, db, monkeypatch):
    monkeypatch.setattr(dating, "_MAX_BYTES_A_READ", 200)
    monkeypatch.setattr(dating, "_MAX_ROWS_A_WRITE", 1)
    assert add(*(response(html(A), url=f"{URL}/{n}") for n in range(30))).pages == 30
    assert query(db, "SELECT count(*) FROM dated_paragraphs") == [(30,)]


def test_redate_alone_changes_no_derived_row(add, db):
    add(response(html(A, B), 2004))
    add(response(html(A2, C), 2006))
    before = tables(db)
    assert redate(db=db, workers=1).pages == 1
    assert tables(db) | {"pages": None} == before | {"pages": None}


def test_a_new_minimum_holds_for_the_whole_database_and_keeps_ids(add, db):
    add(response(html("Opening hours", A), 2004))
    before = ids(db)
    redate(db=db, min_chars=10, workers=1)
    placed = "SELECT position, text FROM dated_paragraphs ORDER BY document_id, position"
    assert query(db, placed) == [(0, "Opening hours"), (1, A)]
    assert ids(db)[A] == before[A]
    add(response(html("Tickets and fares"), url=f"{URL}2"))
    assert len(ids(db)) == 3
    add(response(html(B), url=f"{URL}3"), min_chars=50)
    assert query(db, placed) == [(0, A), (0, B)]

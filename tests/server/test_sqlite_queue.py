import fcntl
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler


@pytest.fixture
def begin(tmp_path, django_db_blocker):
    def begin(mode, timeout=60):
        options = {"transaction_mode": mode, "timeout": timeout}
        scratch = {"ENGINE": "loomworks.sqlite", "NAME": tmp_path / "scratch", "OPTIONS": options}
        with closing(ConnectionHandler({"default": scratch})["default"]) as database:
            database.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
            return database.connection.in_transaction

    with django_db_blocker.unblock(), ThreadPoolExecutor() as pool:
        yield lambda *arguments, **options: pool.submit(begin, *arguments, **options)


@contextmanager
def first_in_line(folder):
    with (folder / "scratch-queue").open("a") as line:
        fcntl.flock(line, fcntl.LOCK_EX)
        yield


def test_a_writer_waits_for_those_ahead_of_it_and_a_reader_does_not(begin, tmp_path):
    with first_in_line(tmp_path):
        writer = begin("IMMEDIATE")
        assert begin("DEFERRED").result(30)
        assert wait([writer], timeout=0.3).not_done
    assert writer.result(30)


def test_time_in_line_counts_towards_the_timeout(begin):
    with pytest.raises(OperationalError, match="database is locked"):
        begin("IMMEDIATE", timeout=0).result(30)


def test_a_writer_that_gives_up_leaves_the_line(begin, tmp_path):
    with closing(sqlite3.connect(tmp_path / "scratch")) as outsider:
        outsider.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="database is locked"):
            begin("IMMEDIATE", timeout=0.2).result(30)
    assert begin("IMMEDIATE").result(30)

import threading
from concurrent.futures import ThreadPoolExecutor

from benchmarks.drills.server import wait_for
from loomworks.line import Line, end_turn

FOR_EVER = 600


def take_turn(line, act):
    with line.turn():
        return act()


def test_requests_wait_and_go_in_the_order_in_which_they_came():
    line, order = Line(at_once=1, turn_seconds=FOR_EVER), []
    with ThreadPoolExecutor(3) as pool, line.turn():
        for number in range(3):
            pool.submit(take_turn, line, lambda number=number: order.append(number))
            wait_for("place in the line", lambda number=number: len(line.waiting) > number, 10)
        assert order == []
    assert order == [0, 1, 2]


def lets_another_through(line):
    through = threading.Event()
    threading.Thread(target=take_turn, args=[line, through.set], daemon=True).start()
    return through.wait(10)


def test_a_slow_request_holds_nobody_up_beyond_its_turn():
    line = Line(at_once=1, turn_seconds=0.01)
    assert take_turn(line, lambda: lets_another_through(line))


def test_a_request_that_waits_for_a_model_gives_up_its_turn():
    line = Line(at_once=1, turn_seconds=FOR_EVER)
    with line.turn():
        end_turn()
        assert lets_another_through(line)
    assert not line.turns_end

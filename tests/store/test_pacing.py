"""A search service's limit holds for all who share the database."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from claimeval.store.pacing import pause, take_turn

HOUR = 3_600


@pytest.fixture
def service(store, category):
    yield category
    store.write("MATCH (p:Pace {service: $service}) DELETE p", service=category)


def test_only_so_many_of_those_who_ask_at_once_get_a_turn(store, service):
    with ThreadPoolExecutor(8) as pool:
        waits = list(pool.map(lambda _: take_turn(store, service, 5, HOUR), range(16)))
    assert waits.count(0) == 5
    assert all(HOUR / 2 < wait <= HOUR for wait in waits if wait)


def test_a_turn_comes_again_once_the_period_is_over(store, service):
    assert take_turn(store, service, 1, HOUR) == 0
    store.write("MATCH (p:Pace {service: $service}) SET p.starts = [p.starts[0] - 3600001]", service=service)
    assert take_turn(store, service, 1, HOUR) == 0
    assert take_turn(store, service, 1, HOUR) > 0


def test_a_pause_holds_without_a_limit_and_is_never_shortened(store, service):
    assert [take_turn(store, service, 0, 0) for _ in range(3)] == [0, 0, 0]
    pause(store, service, HOUR)
    pause(store, service, 1)
    assert take_turn(store, service, 0, 0) > HOUR / 2

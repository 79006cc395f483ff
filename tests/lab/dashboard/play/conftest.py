import pytest

from tests.lab.dashboard.play.players import Person


@pytest.fixture
def new_person(new_page, server):
    """Somebody with a browser of their own. Without animation the tests cost far less."""
    return lambda **options: Person(new_page(reduced_motion="reduce", **options), server)


@pytest.fixture
def person(new_person):
    return new_person()

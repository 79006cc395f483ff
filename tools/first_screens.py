"""Make the run and the map that the dashboard opens on: python -m tools.first_screens"""

import shutil

import lab
from lab.dashboard import stored_runs
from lab.dashboard.tournament.result_source import SHIPPED_REQUEST
from lab.dashboard.when_to_knock.knock_map import SHIPPED_EFFORT
from lab.rule_cards.maps import ship_map


def main() -> None:
    request, seed = SHIPPED_REQUEST, SHIPPED_REQUEST.settings.seed
    if stored_runs.SHIPPED.exists():
        shutil.rmtree(stored_runs.SHIPPED)
    lab.tournament("scat", request.strategies, rounds=request.count, seed=seed, out=stored_runs.SHIPPED)
    ship_map(lab.card_map(lab.rule_card("scat"), effort=SHIPPED_EFFORT, seed=seed))


if __name__ == "__main__":
    main()

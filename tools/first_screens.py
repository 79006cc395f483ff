"""Make the run and the map that the dashboard opens on: python -m tools.first_screens"""

import shutil

import lab
from lab.dashboard import stored_runs
from lab.dashboard.tournament.result_source import SHIPPED_REQUEST
from lab.dashboard.when_to_knock import knock_map
from sim.core.files import OWN_FILE, write_file


def main() -> None:
    request, seed = SHIPPED_REQUEST, SHIPPED_REQUEST.settings.seed
    if stored_runs.SHIPPED.exists():
        shutil.rmtree(stored_runs.SHIPPED)
    lab.tournament("scat", request.strategies, rounds=request.count, seed=seed, out=stored_runs.SHIPPED)
    found = lab.card_map(lab.rule_card("scat"), effort=knock_map.FINEST, seed=seed)
    found.tally.attrs = {name: getattr(found, name) for name in ("against", "plays_on", "condition")}
    write_file(knock_map.SHIPPED, found.tally.to_parquet(compression="zstd"), OWN_FILE)


if __name__ == "__main__":
    main()

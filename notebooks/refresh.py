"""Run notebooks and store their outputs, with each chart as an image that a repository page can show.

python notebooks/refresh.py [NOTEBOOK...]
"""

import os
import shutil
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import Page, sync_playwright
from plotly.offline import get_plotlyjs

PLOTLY = "application/vnd.plotly.v1+json"
WIDTH = 820
DRAW = """async (figure) => {
  const height = figure.layout.height || 450;
  return await Plotly.toImage(figure, {format: "png", width: WIDTH, height});
}""".replace("WIDTH", str(WIDTH))


def refresh(path: Path, page: Page) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": path.parent}}).execute()
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        # Warnings and progress bars name this computer's folders, and say nothing about cards.
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for output in cell.outputs:
            if figure := output.get("data", {}).get(PLOTLY):
                title = figure["layout"].get("title", {}).get("text", "A chart")
                image = page.evaluate(DRAW, figure).partition(",")[2]
                output.data = {"image/png": image, "text/plain": title}
    notebook.metadata.pop("widgets", None)
    nbformat.write(notebook, path)
    print(f"Stored {path}")


def main() -> None:
    os.environ["PLOTLY_RENDERER"] = "plotly_mimetype"
    os.environ.pop("KNOCKLAB_SMALL", None)
    paths = [Path(name) for name in sys.argv[1:]] or sorted(Path(__file__).parent.glob("*.ipynb"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_script_tag(content=get_plotlyjs())
        for path in paths:
            refresh(path, page)


if __name__ == "__main__":
    main()

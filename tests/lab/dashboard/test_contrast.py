"""Text can be read on what lies behind it, in Chromium."""

import pytest

from tests.sweeps import exhaustive

# Each text under 4.5 to 1, the usual least. Left out are what is switched off, and what is not drawn
# on a plain parent: pictures, the felt and a slider's labels.
FAINT = """(top) => {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const light = (colours) => {
    for (paint.fillStyle of ["#fff", ...colours]) paint.fillRect(0, 0, 1, 1);
    const linear = (part) => (part <= 10 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (node) => {
    const parent = node.parentElement ?? node.getRootNode().host;
    return [...(parent ? behind(parent) : []), getComputedStyle(node).backgroundColor];
  };
  return [...top.querySelectorAll("*")].flatMap((node) => {
    const text = [...node.childNodes].filter((each) => each.nodeType === 3 && each.data.trim());
    const leftOut = node.closest("svg, :disabled, [aria-disabled=true], .felt, [data-testid=stSlider]");
    if (!text.length || !node.checkVisibility() || leftOut) return [];
    const [ink, paper] = [light([...behind(node), getComputedStyle(node).color]), light(behind(node))];
    const contrast = Math.max(ink / paper, paper / ink);
    return contrast < 4.5 ? [`${contrast.toFixed(2)} ${node.outerHTML.slice(0, 200)}`] : [];
  });
}"""


@pytest.mark.parametrize("scheme", ["light", *exhaustive("dark")])
def test_the_first_page_and_the_play_tab_have_enough_contrast(visit, scheme):
    page = visit(color_scheme=scheme)
    page.locator("[data-tag]").first.wait_for()
    page.get_by_role("button", name="Run").first.wait_for()
    assert page.locator("body").evaluate(FAINT) == []
    page.get_by_role("tab", name="Play").click()
    page.get_by_role("button", name="Play Six-card Golf").click()
    page.locator(".play .scorecard").wait_for()
    assert page.locator(".play").evaluate(FAINT) == []

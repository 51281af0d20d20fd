"""The manual's links lead somewhere, and the guide's code is that of a program which is tested."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def squeezed(code):
    return re.sub(r"\s+", "", code)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_the_integration_guide_quotes_its_example(self):
        blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/integration.md").read_text(), re.S)
        self.assertGreater(len(blocks), 3)
        for block in blocks:
            self.assertIn(squeezed(block), squeezed((ROOT / "examples/game_loop.cpp").read_text()))

    def test_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

import html
import tempfile
from pathlib import Path

from ._native import Cache, Collection, export_cache, export_collection


def viewer_html(shown: Cache | Collection) -> str:
    """The viewer's page, in a frame that keeps it apart from the notebook's."""
    with tempfile.TemporaryDirectory(prefix="rubble-") as folder:
        page = Path(folder, "view.html")
        if isinstance(shown, Cache):
            export_cache(shown, page)
        else:
            export_collection(shown, page)
        source = html.escape(page.read_text("utf-8"))
    return (f'<iframe srcdoc="{source}" sandbox="allow-scripts" allowfullscreen '
            'style="width: 100%; height: 540px; border: 0"></iframe>')

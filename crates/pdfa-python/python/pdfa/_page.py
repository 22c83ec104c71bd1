"""The interactive page."""

from __future__ import annotations

from pdfa import _native
from pdfa._call import call
from pdfa._data import Path


class Page:
    """One offline HTML page. A notebook shows it inline."""

    def __init__(self, native: _native.Page) -> None:
        self._native = native

    @property
    def html(self) -> str:
        """The whole document."""
        return self._native.html()

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write it. Replacing a file that is not one of pdfa's pages needs `force`."""
        call("save_page", {"path": path, "force": force}, page=self._native)

    def _repr_html_(self) -> str:
        import html

        # A frame of its own keeps its styles and script apart from the notebook's.
        return (
            '<iframe title="pdfa" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{html.escape(self.html)}">'
            "</iframe>"
        )

    def __getstate__(self) -> str:
        return self.html

    def __setstate__(self, html: str) -> None:
        self._native = _native.Page(html)

    def __repr__(self) -> str:
        return f"<pdfa.Page of {len(self.html)} characters>"

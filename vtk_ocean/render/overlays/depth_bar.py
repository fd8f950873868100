"""The seabed's colour bar."""

from vtk_ocean.render.lighting import LIGHTING
from vtk_ocean.render.overlays.cards import ColourKey
from vtk_ocean.render.overlays.drape_bar import drape_cards
from vtk_ocean.render.overlays.layout import Card
from vtk_ocean.render.overlays.overlay import DescribingOverlay


class DepthBarLayer(DescribingOverlay):
    """The seabed's colours against true depth, how far apart its isobaths are, and a drape's bar."""

    def cards(self) -> list[Card]:
        return [*drape_cards(self.subjects["seabed"]), *self._depths()]

    def _depths(self) -> list[Card]:
        seabed = self.subjects["seabed"]
        seabed.input.refresh()
        dem, palette, interval = seabed.input.dem, seabed.palette, seabed.isobath_interval
        if dem is None or palette is None or not dem.height_range[0] < 0:
            return []
        if (lighting := LIGHTING.get(self.renderer)) and lighting.submerged:
            return []  # under water the seabed is fogged and lamplit, and the bar would not be true
        least, most = max(-dem.height_range[1], 0), -dem.height_range[0]
        ends = {
            palette.shallowest: "≤" * (least < palette.shallowest),
            palette.deepest: "≥" * (most > palette.deepest),
        }
        ticks = [(float(palette.position(d)), f"{ends.get(d, '')}{d:.6g}") for d in palette.ticks()]
        notes = ["isobaths", f"every {interval:g} m"] if interval else []
        notes += ["for this view"] * seabed.has_colours_of_view
        return [ColourKey("Depth (m)", palette.sea, ticks, notes, runs_down=True, role="depth")]

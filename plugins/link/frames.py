"""Keeping what one view shows in one frame: the seabed's."""

from collections.abc import Iterable

from vtk_ocean.support.notices import warn

from .proxies import ALIGN, BATHYMETRY, CURRENTS, PATH, TRACKS, Proxy, assign, report, upstream, value


def line_up(shown: list[Proxy], sources: set[Proxy]) -> None:
    """Data has a frame of its own until it is given a seabed. What a view shows gets the view's."""
    if (seabed := only_seabed(sources)) is None:
        return
    framed = [each for each in sources if each.GetProperty("SeabedFrame") and value(each, "SeabedFrame")]
    for source in framed:
        give_frame(source, seabed)
    for source in shown:
        chain = [source, *upstream(source)]
        kinds = {each.GetXMLName() for each in chain}
        if taker := next(filter(lacks_seabed, chain), None):
            give_seabed(taker, seabed)
        elif CURRENTS in kinds and not kinds & {BATHYMETRY, ALIGN} and not {*framed} & {*chain}:
            warn(
                "The currents' grid is not in the seabed's frame. Use Align Currents or Current Glyphs.",
                source,
            )
        elif TRACKS in kinds and BATHYMETRY not in kinds:
            warn("The tracks are not in the seabed's frame. Hide them, and show Track Lines instead.", source)


def only_seabed(sources: Iterable[Proxy]) -> Proxy | None:
    """None where there are several, since only the user can choose among them."""
    seabeds = [source for source in sources if source.GetXMLName() == BATHYMETRY]
    return seabeds[0] if len(seabeds) == 1 else None


def lacks_seabed(source: Proxy) -> bool:
    """Whether it has an input for a seabed, and none reaches it by any way."""
    takes_one = source.GetProperty("Seabed") is not None and source.GetProperty("Report") is not None
    return takes_one and all(each.GetXMLName() != BATHYMETRY for each in upstream(source))


def give_seabed(source: Proxy, seabed: Proxy) -> None:
    source.GetProperty("Seabed").SetInputConnection(0, seabed, 0)
    source.UpdateVTKObjects()


def give_frame(reader: Proxy, seabed: Proxy) -> None:
    """Have a reader of currents or fields put its grid in a seabed's frame."""
    if reported := report(seabed):
        assign(reader, SeabedFrame=reported["frame"])


def move_handles(sources: set[Proxy]) -> None:
    """Keep a path's handles on it, as under a new exaggeration or region, and its table in step with them."""
    for source in sources:
        if source.GetXMLName() == PATH and (properties := (report(source) or {}).get("properties")):
            assign(source, **properties)

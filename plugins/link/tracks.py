"""Keeping logs on the clock of the rest of a view."""

from .proxies import TRACKS, Proxy, assign, layer_kind_of, report, upstream, value


def share_clock(sources: list[Proxy]) -> None:
    """A reader with no origin of its own counts from a model's first date, or else from the first log's."""
    readers = [source for source in sources if source.GetXMLName() == TRACKS]
    drawn = [source for source in sources if layer_kind_of(source)] if readers else []
    models = [source for source in drawn if not any(each in readers for each in upstream(source))]
    leaders = models + drawn * (len(readers) > 1)
    if start := next(filter(None, ((report(source) or {}).get("start") for source in leaders)), None):
        for reader in (reader for reader in readers if not value(reader, "TimeOrigin")):
            assign(reader, TimeOrigin=start)

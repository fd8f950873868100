"""A seabed as its files have it, at many scattered places and over and over, as a drift asks for it."""

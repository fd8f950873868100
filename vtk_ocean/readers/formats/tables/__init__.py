"""Tables in text and Parquet: logs, with a time in each row, and soundings, with none."""

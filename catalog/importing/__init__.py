"""One pipeline for every table: read, map columns, validate, resolve items, write.

`pipeline.import_files` runs all of it. `writing.write_table` takes a table that is already typed.
"""

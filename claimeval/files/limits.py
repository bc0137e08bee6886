"""How much a file may hold. docs/files.md lists these."""

MEGABYTE = 1 << 20

KEY_BYTES = 500
URL_BYTES = 4_000  # Neo4j indexes values of up to about 8 kB
CELL_CHARACTERS = 1_000_000
LINE_CHARACTERS = 4_000_000
COLUMNS = 200
HEADER_CELLS = 16_384  # a spreadsheet may save all of its empty columns
COLUMN_NAME_CHARACTERS = 100
LINES_ABOVE_HEADER = 50
LISTING_ROWS = 5_000_000
UNPACKED_BYTES = 256 * MEGABYTE
WORKBOOK_CELLS = 20_000_000
WHOLE_FILE_BYTES = 64 * MEGABYTE
"""The size of a JSON value that is parsed in one piece."""

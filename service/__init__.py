"""The command line, HTTP API, page and jobs: parse, call the library, render."""

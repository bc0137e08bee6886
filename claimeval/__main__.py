"""`python -m claimeval` is the `claimeval` command."""

from claimeval.service.cli import main

main()

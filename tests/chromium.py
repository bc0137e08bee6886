"""A headless Chromium that can reach loopback only."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MILLISECONDS = 120_000
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@contextmanager
def launched_chromium():
    """The system's or Playwright's. With neither, the test is skipped."""
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists():
            pytest.skip("Chromium is not installed: playwright install chromium")
        yield playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY, timeout=0)

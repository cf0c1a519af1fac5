from collections.abc import Iterator
from pathlib import Path

import pytest
from site_page import Host, Page


@pytest.fixture(scope="session")
def chromium(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Page]:
    page = Page(tmp_path_factory.mktemp("profile"))
    page.call("Runtime.enable")
    yield page
    page.close()


@pytest.fixture(scope="session")
def hosts() -> Iterator[dict[str, Host]]:
    with Host(isolated=True) as isolated, Host(isolated=False) as plain:
        yield {"isolated": isolated, "plain": plain}


@pytest.fixture
def host(hosts: dict[str, Host], request: pytest.FixtureRequest) -> Host:
    return hosts[getattr(request, "param", "isolated")]


@pytest.fixture
def page(chromium: Page, host: Host, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Page]:
    """The page on its sample. Whatever a test does, nothing is thrown or requested from then on."""
    monkeypatch.chdir(tmp_path)
    chromium.resize(800, 420)
    chromium.visit(host)
    chromium.events.clear()
    host.requests.clear()
    yield chromium
    assert not [event for event in chromium.events if event.get("method") == "Runtime.exceptionThrown"]
    assert not host.requests and all(url.startswith(("blob:", "data:")) for url in chromium.requests())

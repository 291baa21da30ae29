"""Who is let in. These requests go straight to the application, with no socket."""

import re
import socket

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from snapref.errors import BadInput
from snapref.screen.server import address as door
from snapref.screen.server.address import Access, Address, open_listener
from snapref.screen.server.routes import STATIC, build_app
from snapref.screen.ui_loop import UiLoop
from tests.screen.conftest import running

HOME, TABLET = "http://127.0.0.1:8000", "http://192.168.1.5:8000"
ROUTES = ["/", "/_/picture", "/_/games", "/_/tablet", "/_/static/js/main.js"]


def client_of(address, at=HOME):
    return TestClient(build_app(UiLoop(address)), base_url=at)


@pytest.fixture
def client():
    return client_of(Address(8000))


@pytest.fixture
def tablet():
    return client_of(Address(8000, "secret", ("192.168.1.5",)), TABLET)


def opens_socket(client, **headers):
    try:
        with client.websocket_connect(str(client.base_url).replace("http", "ws") + "/_/view", headers=headers):
            return True
    except WebSocketDisconnect:
        return False


@pytest.mark.parametrize("route", ROUTES)
def test_only_this_machines_own_names_are_answered(client, route):
    assert client.get(route).is_success
    assert client.get(route, headers={"Host": "LOCALHOST:8000"}).is_success
    for host in ("rebound.example:8000", "127.0.0.1.example:8000", "localhost:8001", "192.168.1.5:8000", ""):
        assert client.get(route, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1:8001", f"{HOME}.example"])
def test_writes_and_sockets_need_the_pages_own_origin(client, origin):
    headers = {"Origin": origin} if origin else {}
    assert client.post("/_/do/quit", json={}, headers=headers).status_code == 403
    assert client.delete("/_/game?name=x", headers=headers).status_code == 403
    assert not opens_socket(client, **headers)
    assert opens_socket(client, Origin=HOME)


@pytest.mark.parametrize("site", ["cross-site", "same-site"])
def test_another_site_may_link_to_the_page_but_not_load_its_parts(client, site):
    assert client.get("/_/picture", headers={"Sec-Fetch-Site": site}).status_code == 403
    page = client.get("/", headers={"Sec-Fetch-Site": site})
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert page.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("query", ["", "?token=", "?token=secre", "?token=secrets", "?token=s%C3%A9cret"])
def test_on_the_network_nothing_is_served_without_the_token(tablet, query):
    assert {tablet.get(route + query).status_code for route in ROUTES} == {403}
    assert tablet.get("/", headers={"Host": "127.0.0.1:8000"}).status_code == 403
    assert not opens_socket(tablet, Origin=TABLET)


def test_the_token_moves_from_the_address_into_a_cookie(tablet):
    page = tablet.get("/?token=secret")
    assert page.url == f"{TABLET}/"
    assert "HttpOnly" in page.history[0].headers["Set-Cookie"]
    assert opens_socket(tablet, Origin=TABLET)
    assert not opens_socket(tablet, Origin="http://other.example")
    (way,) = tablet.get("/_/tablet").json()["links"]
    assert way["url"] == f"{TABLET}/?token=secret"
    assert way["qr"].startswith("data:image/svg+xml")


def test_the_server_is_loopback_only_unless_the_network_is_asked_for(monkeypatch):
    bound, create = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda at: bound.append(at[0]) or create(("127.0.0.1", 0)))
    monkeypatch.setattr(door, "lan_addresses", lambda: ("192.168.1.5",))
    addresses = []
    for lan in (False, True, True):
        listener, address = open_listener(Access(lan))
        listener.close()
        addresses.append(address)
    closed, first, second = addresses
    assert bound == ["127.0.0.1", "", ""]
    assert (closed.token, closed.lan_urls) == (None, ())
    assert len(first.token) >= 22
    assert first.token != second.token


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BadInput, match="in use"):
        open_listener(Access(port=taken.getsockname()[1]))


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("run", "{}"),
        ("_publish", "{}"),
        ("__init__", "{}"),
        ("fetch_model", '{"self": 1}'),
        ("quit", '{"\\ud800": 1}'),
        ("quit", "[]"),
        ("quit", "{"),
        ("quit", "[" * 60_000),
        ("quit", " " * 70_000 + "{}"),
    ],
    ids=range(9),
)
def test_a_command_that_makes_no_sense_is_refused_and_the_server_goes_on(name, body):
    ui = UiLoop(Address(8000))
    client = TestClient(build_app(ui), base_url=HOME, headers={"Origin": HOME})
    with running(ui):
        for _ in range(2):
            answer = client.post(f"/_/do/{name}", content=body)
            assert answer.status_code == 400
            assert answer.json()["error"]


def test_names_from_the_page_never_become_paths(client, data_folder):
    (data_folder / "recordings").mkdir(parents=True)
    (data_folder / "tables").mkdir()
    assert client.get("/_/game?name=../tables").status_code == 400
    assert (data_folder / "tables").is_dir()
    assert client.get("/_/static/%2e%2e/app.py").status_code == 404


def test_the_page_names_no_other_site():
    for file in filter(lambda path: path.is_file(), STATIC.rglob("*")):
        text = file.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert "://" not in re.sub(r"wss?://\$\{location.host\}", "", text).replace('placeholder: "http://', ""), file

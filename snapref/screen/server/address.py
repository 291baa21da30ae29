"""Who can reach the page, and at what address."""

import secrets
import socket
import sys
from dataclasses import dataclass
from ipaddress import ip_address

import ifaddr
import segno

from snapref.errors import BadInput

LOOPBACK, EVERYWHERE = "127.0.0.1", ""


@dataclass(frozen=True)
class Access:
    """How the page is to be served: to the home network or only this computer, and whether a browser opens."""

    lan: bool = False
    port: int = 0
    """0 takes any free port."""
    browser: bool = True


@dataclass(frozen=True)
class Address:
    """Where the page is being served."""

    port: int
    token: str | None = None
    """Asked of everybody once the page is open to the network."""
    lan: tuple[str, ...] = ()
    """This machine's addresses on the home network, the likeliest first."""
    secure: bool = False
    """Whether it is served over TLS."""

    @property
    def hosts(self) -> frozenset[str]:
        """The Host headers that mean this machine. Any other name may be a stranger's, pointed here."""
        names = (LOOPBACK, "localhost", *self.lan)
        bare = names if self.port == 80 else ()
        return frozenset({f"{name}:{self.port}" for name in names}.union(bare))

    @property
    def url(self) -> str:
        """The page's address on this computer."""
        return self._url_at(LOOPBACK)

    @property
    def lan_urls(self) -> tuple[str, ...]:
        """The page's addresses for a tablet or phone."""
        return tuple(self._url_at(host) for host in self.lan)

    def _url_at(self, host: str) -> str:
        return f"http{'s' * self.secure}://{host}:{self.port}/" + (f"?token={self.token}" if self.token else "")


def open_listener(access: Access) -> tuple[socket.socket, Address]:
    """Opens the server's listening socket, and returns it with its address. Raises BadInput if the port is taken."""
    try:
        listener = socket.create_server((EVERYWHERE if access.lan else LOOPBACK, access.port))
    except (OSError, OverflowError) as error:
        raise BadInput(f"--port {access.port}: it is in use or not allowed; choose another, or leave it out") from error
    port = listener.getsockname()[1]
    if not access.lan:
        return listener, Address(port)
    return listener, Address(port, secrets.token_urlsafe(16), lan_addresses())


def lan_addresses() -> tuple[str, ...]:
    """This computer's IPv4 addresses on its networks, the likeliest to be the home's first."""
    found = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    usable = [text for text in found if not (ip_address(text).is_loopback or ip_address(text).is_link_local)]
    # Home routers hand out 192.168; 10 and 172 are more often a VPN or a container bridge.
    return tuple(sorted(usable, key=lambda text: (not text.startswith("192.168."), not text.startswith("10."), text)))


def link_to(url: str) -> dict[str, str]:
    """An address with its QR code, for the page."""
    return {"url": url, "qr": segno.make(url).svg_data_uri(light="#fff", omitsize=True)}


def print_address(address: Address) -> None:
    """Prints where the page is to standard error, with a QR code for a tablet if that can be used."""
    print(f"The scoreboard is at {address.url}  (Ctrl-C ends it)", file=sys.stderr)
    for url in address.lan_urls:
        print(f"On a tablet or phone: {url}", file=sys.stderr)
    if address.lan and sys.stderr.isatty():
        segno.make(address.lan_urls[0]).terminal(sys.stderr, compact=True)
    elif address.token and not address.lan:
        print("This computer is on no network, so a tablet cannot reach it.", file=sys.stderr)

"""The self-signed certificate without which no browser gives a page on the home network its camera."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from snapref.formats.text import write_atomically

LIFE = timedelta(days=800)
"""Apple allows 825 days, and also asks for SHA-2, RSA of 2048 bits, a subjectAltName and serverAuth."""
_SLACK = timedelta(days=2)
"""For a phone whose date is wrong, and an evening that runs on."""


def ensure_certificate(path: Path, hosts: Sequence[str]) -> None:
    """Writes a key and certificate for these addresses, unless the file's will do: a new one means a new warning."""
    if not _will_do(path, hosts):
        write_atomically(path, _new(hosts), private=True)


def _will_do(path: Path, hosts: Sequence[str]) -> bool:
    with suppress(OSError, ValueError, TypeError, x509.ExtensionNotFound):
        serialization.load_pem_private_key(pem := path.read_bytes(), None, unsafe_skip_rsa_key_validation=True)
        certificate = x509.load_pem_x509_certificate(pem)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        is_current = certificate.not_valid_after_utc > datetime.now(UTC) + _SLACK
        return is_current and ip_address(hosts[0]) in names.get_values_for_type(x509.IPAddress)
    return False


def _new(hosts: Sequence[str]) -> bytes:
    key, now = rsa.generate_private_key(public_exponent=65537, key_size=2048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "snapref")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now - _SLACK, now + LIFE)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(host)) for host in hosts]), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)

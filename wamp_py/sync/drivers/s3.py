"""A prefix in an S3-compatible bucket. Requests are signed here, since a page has no AWS SDK."""

import hashlib
import hmac
import re
import time
from collections.abc import Mapping
from urllib.parse import quote, urlsplit

from wamp_py.errors import InvalidInput, NotAvailable, NotFound, PermissionDenied, WampError
from wamp_py.sync.drivers.http import exchange, failure, size_in, xml_of
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Reply, Transport
from wamp_py.urls import LOOPBACK, ServiceUrl

EXAMPLE = "s3://bucket/prefix?endpoint=URL&region=NAME"
ALGORITHM = "AWS4-HMAC-SHA256"
WRONG_CREDENTIALS = (
    *("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken"),
    "Unauthorized",
)
FULL = ("QuotaExceeded", "XMinioStorageFull", "XMinioAdminBucketQuotaExceeded")


def parse_url(address: str) -> ServiceUrl:
    """Its user is the access key's id."""
    return ServiceUrl.parse(address, ["s3"], EXAMPLE, ["endpoint", "region", "poll"])


class S3:
    def __init__(
        self, target: Target, folder: str, transport: Transport, session_token: str = ""
    ) -> None:
        url = parse_url(target.address)
        if not url.host:
            raise InvalidInput(f"The URL names no bucket. Write {EXAMPLE}.")
        if not (url.username and target.password):
            raise InvalidInput(
                "There are no credentials for this S3 bucket. On the command line, set "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. A browser needs them in the link: "
                "print one with `wamp-py sync link --with-credentials`."
            )
        self._bucket = url.host
        self._region = url.options.get("region") or "us-east-1"
        self._base = _bucket_url(url.host, url.options.get("endpoint"), self._region)
        self._prefix = "/".join([*filter(None, url.path.split("/")), folder, ""])
        self._key_id, self._secret, self._token = url.username, target.password, session_token
        self._transport = transport

    async def list(self) -> dict[str, int | None]:
        sizes: dict[str, int | None] = {}
        query, tokens = {"list-type": "2", "prefix": self._prefix}, set()
        while True:
            root = xml_of(await self._send("GET", "", query=query))
            if root is None or not root.tag.endswith("ListBucketResult"):
                raise NotAvailable(f"{self._base} did not answer as S3 does. Check the endpoint.")
            for each in root.iterfind("{*}Contents"):
                if name := each.findtext("{*}Key", "").removeprefix(self._prefix):
                    sizes[name] = size_in(each.findtext("{*}Size"))
            if root.findtext("{*}IsTruncated") != "true":
                return sizes
            if not (token := root.findtext("{*}NextContinuationToken")) or token in tokens:
                raise NotAvailable(f"{self._base} gave only part of its listing, and no way on.")
            tokens.add(token)
            query["continuation-token"] = token

    async def get(self, name: str) -> bytes | None:
        reply = await self._send("GET", self._prefix + name, may_be_gone=True)
        return None if reply.status == 404 else reply.body

    async def put(self, name: str, content: bytes) -> None:
        await self._send("PUT", self._prefix + name, content)

    async def delete(self, name: str) -> None:
        await self._send("DELETE", self._prefix + name, may_be_gone=True)

    async def _send(
        self,
        method: str,
        key: str,
        body: bytes | None = None,
        *,
        query: Mapping[str, str] | None = None,
        may_be_gone: bool = False,
    ) -> Reply:
        pairs = (f"{name}={quote(value, safe='')}" for name, value in sorted((query or {}).items()))
        url = f"{self._base}/{quote(key)}" + (f"?{'&'.join(pairs)}" if query else "")
        headers = self._signed(method, url, body or b"")
        reply = await exchange(self._transport, method, url, headers, body, _cors_advice)
        if reply.status in (200, 204) or (may_be_gone and reply.status == 404):
            return reply
        raise self._failure(method, url, reply)

    def _signed(self, method: str, url: str, body: bytes) -> dict[str, str]:
        """The headers of Signature Version 4."""
        parts, now = urlsplit(url), time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        digest = hashlib.sha256(body).hexdigest()
        headers = {"x-amz-content-sha256": digest, "x-amz-date": now}
        headers |= {"x-amz-security-token": self._token} if self._token else {}
        signed = {"host": parts.netloc, **headers}
        names, lines = ";".join(signed), "".join(f"{n}:{v}\n" for n, v in signed.items())
        request = "\n".join([method, parts.path, parts.query, lines, names, digest])
        scope = f"{now[:8]}/{self._region}/s3/aws4_request"
        to_sign = "\n".join([ALGORITHM, now, scope, hashlib.sha256(request.encode()).hexdigest()])
        signature = f"AWS4{self._secret}".encode(errors="replace")
        for part in (*scope.split("/"), to_sign):
            signature = hmac.digest(signature, part.encode(), "sha256")
        fields = f"Credential={quote(self._key_id)}/{scope}, SignedHeaders={names}"
        return headers | {"Authorization": f"{ALGORITHM} {fields}, Signature={signature.hex()}"}

    def _failure(self, method: str, url: str, reply: Reply) -> WampError:
        root, host = xml_of(reply), urlsplit(url).netloc
        code = "" if root is None else root.findtext("{*}Code", "")[:60]
        if code in WRONG_CREDENTIALS:
            return PermissionDenied(
                f"{host} refused the credentials ({code}). Check the access key and its secret."
            )
        if code == "NoSuchBucket":
            return NotFound(f'{host} has no bucket named "{self._bucket}". Make it there first.')
        if code == "RequestTimeTooSkewed":
            return NotAvailable(f"{host} refused the request: this device's clock is wrong.")
        if code in ("PermanentRedirect", "AuthorizationHeaderMalformed"):
            return InvalidInput(f"The bucket is not in the region {self._region} ({code}).")
        return failure(method, url, reply._replace(status=507) if code in FULL else reply, code)


def _bucket_url(bucket: str, endpoint: str | None, region: str) -> str:
    if not re.fullmatch(r"[\w-]+", region, re.ASCII):
        raise InvalidInput("A region's name has only letters, digits and hyphens.")
    if not endpoint:
        host = f"s3.{region}.amazonaws.com"
        # Amazon's certificate does not cover a bucket with a dot as part of the host.
        return f"https://{host}/{bucket}" if "." in bucket else f"https://{bucket}.{host}"
    written = endpoint if "://" in endpoint else f"https://{endpoint}"
    url = ServiceUrl.parse(written, ["http", "https"], EXAMPLE)
    if not url.host:
        raise InvalidInput(f"The endpoint names no host. Write {EXAMPLE}.")
    scheme = "http" if written != endpoint and url.host in LOOPBACK else url.scheme
    # The host is signed as the client will send it, which is without the usual port.
    address = url.address.removesuffix(":443" if scheme == "https" else ":80")
    # Some providers show an endpoint that ends in the bucket's name.
    path = url.path.rstrip("/").removesuffix(f"/{bucket}")
    return f"{scheme}://{address}{quote(path)}/{bucket}"


def _cors_advice(origin: str) -> str:
    return (
        f'Give the bucket this CORS rule: [{{"AllowedOrigins": ["{origin}"], "AllowedMethods": '
        '["GET", "PUT", "DELETE"], "AllowedHeaders": ["authorization", "content-type", '
        '"x-amz-content-sha256", "x-amz-date"]}]. If it has one, check the access key: some '
        "servers leave the CORS headers off a refusal."
    )

"""A prefix in an S3-compatible bucket. Requests are signed here, since a page has no AWS SDK."""

import hashlib
import hmac
import re
import time
from collections.abc import Mapping
from urllib.parse import quote, urlencode, urlsplit
from xml.etree.ElementTree import Element

from wamp_py.errors import InvalidInput, NotAvailable, NotFound, WampError
from wamp_py.sync.drivers.http import (
    CorsRefused,
    CredentialsRefused,
    exchange,
    failure,
    following_redirects,
    size_in,
    xml_of,
)
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Reply, Transport
from wamp_py.urls import LOOPBACK, ServiceUrl

EXAMPLE = "s3://bucket/prefix?endpoint=URL&region=NAME"
ALGORITHM = "AWS4-HMAC-SHA256"
VALID_SECONDS = 900
WRONG_CREDENTIALS = (
    *("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken"),
    "Unauthorized",
)
WRONG_REGION = ("PermanentRedirect", "TemporaryRedirect", "InvalidRegion", "InvalidRegionName")
WRONG_TIME = r"request (has expired|is not (yet )?valid|time)"
FULL = ("QuotaExceeded", "XMinioStorageFull", "XMinioAdminBucketQuotaExceeded")


def from_form(endpoint: str, bucket: str, region: str, user: str, password: str) -> Target:
    name, _, prefix = bucket.strip("/").partition("/")
    options = {"endpoint": endpoint, "region": region}
    query = urlencode({option: value for option, value in options.items() if value}, safe=":/")
    address = f"s3://{quote(name)}/{quote(prefix)}?{query}".removesuffix("?")
    return Target(address, password.strip()).with_user(user)


def origin_of(address: str) -> str:
    return "/".join(bucket_url(parse_url(address)).split("/")[:3])


def parse_url(address: str) -> ServiceUrl:
    """Its user is the access key's id."""
    return ServiceUrl.parse(address, ["s3"], EXAMPLE, ["endpoint", "region", "poll"])


class S3:
    def __init__(
        self, target: Target, folder: str, transport: Transport, session_token: str = ""
    ) -> None:
        url = parse_url(target.address)
        self._base = bucket_url(url)
        if not (url.username and target.password):
            raise InvalidInput(
                "There are no credentials for this S3 bucket. On the command line, set "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. A browser needs them in the link: "
                "print one with `wamp-py sync link --with-credentials`."
            )
        self._bucket = url.host
        self._region = _region_of(url)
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
        url = self._signed(method, f"{self._base}/{quote(key)}", query or {})
        # A signature holds for one host, so only a download can follow a redirect.
        send = following_redirects if method == "GET" and key else exchange
        try:
            reply = await send(self._transport, method, url, {}, body)
        except CorsRefused as error:
            raise NotAvailable(f"{error} {_cors_advice(error.origin)}") from None
        if reply.status in (200, 204) or (may_be_gone and reply.status == 404):
            return reply
        raise self._failure(method, url, reply)

    def _signed(self, method: str, url: str, query: Mapping[str, str]) -> str:
        """Signature Version 4, in the query. With headers, each read would need a preflight."""
        parts, now = urlsplit(url), time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        scope = f"{now[:8]}/{self._region}/s3/aws4_request"
        fields = {
            **query,
            "X-Amz-Algorithm": ALGORITHM,
            "X-Amz-Credential": f"{self._key_id}/{scope}",
            "X-Amz-Date": now,
            "X-Amz-Expires": str(VALID_SECONDS),
            "X-Amz-SignedHeaders": "host",
            **({"X-Amz-Security-Token": self._token} if self._token else {}),
        }
        written = urlencode(sorted(fields.items()), quote_via=quote)
        request = (
            f"{method}\n{parts.path}\n{written}\nhost:{parts.netloc}\n\nhost\nUNSIGNED-PAYLOAD"
        )
        to_sign = "\n".join([ALGORITHM, now, scope, hashlib.sha256(request.encode()).hexdigest()])
        signature = f"AWS4{self._secret}".encode(errors="replace")
        for part in (*scope.split("/"), to_sign):
            signature = hmac.digest(signature, part.encode(), "sha256")
        return f"{url}?{written}&X-Amz-Signature={signature.hex()}"

    def _failure(self, method: str, url: str, reply: Reply) -> WampError:
        root, host = xml_of(reply), urlsplit(url).netloc
        code = _text(root, "Code")[:60]
        if code in WRONG_CREDENTIALS:
            return CredentialsRefused(
                f"{host} refused the credentials ({code}). Check the access key and its secret."
            )
        if code == "NoSuchBucket":
            return NotFound(f'{host} has no bucket named "{self._bucket}". Make it there first.')
        said = _text(root, "Message")
        if code in WRONG_REGION or (reply.status == 400 and "region" in said.lower()):
            right = reply.headers.get("x-amz-bucket-region") or _text(root, "Region")
            advice = f"Its region is {right[:40]}." if right else f"{host} says: {said[:200]}"
            return InvalidInput(f"The bucket is not in the region {self._region}. {advice}")
        if code == "InvalidBucketName":
            return InvalidInput(f'{host} does not accept "{self._bucket}" as a bucket\'s name.')
        if code == "RequestTimeTooSkewed" or re.search(WRONG_TIME, said, re.IGNORECASE):
            return NotAvailable(f"{host} refused the request: this device's clock is wrong.")
        return failure(method, url, reply._replace(status=507) if code in FULL else reply, code)


def _text(root: Element | None, name: str) -> str:
    return "" if root is None else root.findtext(f"{{*}}{name}", "")


def _region_of(url: ServiceUrl) -> str:
    return url.options.get("region") or "us-east-1"


def bucket_url(target: ServiceUrl) -> str:
    bucket, endpoint, region = target.host, target.options.get("endpoint"), _region_of(target)
    if not re.fullmatch(r"[\w.-]+", bucket, re.ASCII):
        raise InvalidInput(f"The URL names no bucket. Write {EXAMPLE}.")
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
        '["GET", "PUT", "DELETE"]}]. If it has one, check the access key: some servers leave the '
        "CORS headers off a refusal."
    )

// Bundled apart, since only a first visit has anything to unpack.

export { XzReadableStream } from "xz-decompress";

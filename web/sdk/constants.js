// Generated from wamp_py/protocol by `python -m wamp_py.protocol.publish`.
export const DEFAULT_TOP_K = 50;
export const MAX_TOP_K = 100;
export const QUIET_MS = 86400000;

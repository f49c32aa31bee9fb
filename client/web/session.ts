/** What the bridge tells a page that it has let in. */
export interface Session {
  readOnly: boolean;
  /** The folder that `xonectl web` was started in. */
  folder: string;
  home: string;
}

/** The WebSocket's subprotocol. The token travels as a second one, since a browser can set no other header there. */
export const PROTOCOL = "xone";

import { BlockList, isIP, isIPv6 } from "node:net";
import type { Login } from "./logins.js";

export interface Endpoint {
  /** In lower case, and without brackets if it is an IPv6 address. */
  host: string;
  port: number;
}

export interface AllowedHost extends Endpoint {
  /** The operator chose this very server, so its name may lead to this machine or its link. */
  mayBeLocal: boolean;
  login?: Login;
}

/** An http or https URL, or undefined if the text is anything else. */
export function parseHttpUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

export function endpointOf(url: URL): Endpoint {
  const host = url.hostname.startsWith("[") ? url.hostname.slice(1, -1) : url.hostname;
  return { host, port: Number(url.port || (url.protocol === "https:" ? 443 : 80)) };
}

export function authorityOf({ host, port }: Endpoint): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function isLoopbackHost(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
}

/** Whether an IP address is this machine's, or link-local as cloud metadata services are. */
export function isLocalAddress(address: string): boolean {
  const local = new BlockList();
  local.addSubnet("0.0.0.0", 8);
  local.addSubnet("127.0.0.0", 8);
  local.addSubnet("169.254.0.0", 16);
  local.addSubnet("::", 127, "ipv6");
  local.addSubnet("fe80::", 10, "ipv6");

  return local.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

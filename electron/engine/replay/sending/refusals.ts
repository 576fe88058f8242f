const NO_ROUTE = 'the network is down or has no route there; check the cable, the address and --interface';
const NOT_PERMITTED = 'the system does not permit it; check the firewall';

const REFUSALS: Partial<Record<string, string>> = {
  ENETUNREACH: NO_ROUTE,
  ENETDOWN: NO_ROUTE,
  ENODEV: NO_ROUTE,
  EHOSTUNREACH: `${NO_ROUTE}, and on macOS allow Local Network access`,
  EADDRNOTAVAIL: 'the interface no longer has its address; choose another with --interface',
  EINVAL: 'it cannot be reached through that interface; choose another with --interface',
  EPERM: NOT_PERMITTED,
  EACCES: NOT_PERMITTED,
  ENOBUFS: 'the network cannot keep up; replay more slowly',
  EMSGSIZE: 'a datagram is too large for UDP over IPv4; leave it out with --filter',
};

export function describeRefusal(code: string, destination: string): string {
  return `Cannot send to ${destination}: ${REFUSALS[code] ?? `the system answered ${code}; check the address and --interface`}.`;
}

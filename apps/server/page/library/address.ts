import { useEffect, useState } from "preact/hooks";

/** All that the page shows is in its address, after the `#`, so that a reload, a bookmark and Back all work. */
export type Address = Partial<Record<"watch" | "series" | "search" | "from", string>>;

const current = (): Address => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hrefOf(address: Address): string {
  return `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value)).toString()}`;
}

export function useAddress(): Address {
  const [address, setAddress] = useState(current);
  useEffect(() => {
    const follow = () => setAddress(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

import { useEffect, useState } from "preact/hooks";
import { queryOf } from "../text.ts";

/** All that the page shows is in its address, after the `#`, so that a reload, a bookmark and Back all work. */
export type Address = Partial<Record<"watch" | "series" | "search" | "from", string>>;

const current = (): Address => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const hrefOf = (address: Address) => `#${queryOf(address)}`;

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

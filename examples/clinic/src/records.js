// Parsed at run time, as a server's answer would be.
export const patients = JSON.parse(`[
  { "name": "Biscuit", "kind": "Beagle", "keeper": "R. Okafor", "status": "Waiting" },
  { "name": "Miso", "kind": "Cat", "keeper": "L. Brandt", "status": "Late" },
  { "name": "Pip", "kind": "Rabbit", "keeper": "S. Haddad", "status": "Seen" }
]`);

// Parsed at run time, as a server's answer would be.
export const goods = JSON.parse(`[
  { "code": "A-104", "name": "Oak boards", "bay": "North 2", "count": 140 },
  { "code": "B-220", "name": "Brass hinges", "bay": "East 1", "count": 6 },
  { "code": "C-031", "name": "Linseed oil", "bay": "East 4", "count": 32 }
]`);

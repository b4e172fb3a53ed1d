// Parsed at run time, as a server's answer would be.
export const invoices = JSON.parse(`[
  { "key": "0141", "client": "Fern & Co", "amount": 1200, "state": "Paid" },
  { "key": "0142", "client": "Tidewater", "amount": 860, "state": "Overdue" },
  { "key": "0143", "client": "Kiln Studio", "amount": 310, "state": "Paid" }
]`);

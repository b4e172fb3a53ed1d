// Parsed at run time, as a server's answer would be.
export const courses = JSON.parse(`[
  { "name": "Bookbinding", "teacher": "N. Varga", "level": "Starter", "done": 80, "grade": "A" },
  { "name": "Portuguese", "teacher": "J. Couto", "level": "Advanced", "done": 45, "grade": "B" },
  { "name": "Astronomy", "teacher": "E. Lind", "level": "Starter", "done": 10, "grade": "C" }
]`);

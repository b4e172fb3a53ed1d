export const loaves = [
  { name: "Country sourdough", price: "€6.50", crust: "#c98a4b", about: "Two days of slow rise, baked dark.", tag: "fresh" },
  { name: "Seeded rye", price: "€7.00", crust: "#6f4a2f", about: "Dense and malty, with toasted sunflower." },
  { name: "Cardamom knot", price: "€3.20", crust: "#e0b36a", about: "Butter, spice and pearl sugar.", tag: "last" },
];

export const hours = [
  { days: "Tuesday to Friday", time: "7:00 – 17:00" },
  { days: "Saturday", time: "8:00 – 15:00" },
  { days: "Sunday", time: "8:00 – 12:00" },
];

import { useState } from "react";
import styles from "./App.module.css";
import { Action, Chip, Row } from "./components/controls";
import { Planner } from "./components/Planner";
import TrailCard from "./components/TrailCard";

const grades = ["All", "Easy", "Hard"];
const trails = [
  { name: "Larch Ridge", grade: "Hard", distance: "14 km", climb: "980 m", sky: "#f3c98b" },
  { name: "Mirror Lake loop", grade: "Easy", distance: "6 km", climb: "120 m", sky: "#a9d3e8" },
  { name: "Old mule track", grade: "Easy", distance: "9 km", climb: "340 m", sky: "#d9c4e6" },
];

export default function App() {
  const [grade, setGrade] = useState("All");
  const [planned, setPlanned] = useState(null);
  const shown = trails.filter((trail) => grade === "All" || trail.grade === grade);
  return (
    <>
      <header className={styles.banner}>
        <h1 className={styles.title}>Find your next switchback</h1>
        <p className={styles["sub-title"]}>Day hikes that you can reach by train.</p>
      </header>
      <main className={styles.page}>
        <Row>
          {grades.map((name) => (
            <Chip key={name} $active={name === grade} onClick={() => setGrade(name)}>
              {name}
            </Chip>
          ))}
        </Row>
        <div className={styles.grid}>
          {shown.map((trail) => (
            <TrailCard key={trail.name} trail={trail} onPlan={setPlanned} />
          ))}
        </div>
        <Action as="a" href="mailto:trails@example.com">Suggest a trail</Action>
      </main>
      {planned && <Planner trail={planned} onClose={() => setPlanned(null)} />}
    </>
  );
}
